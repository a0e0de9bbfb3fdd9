-- The set-up is that of the manual, less a rule that needs more than one package.
vim.lsp.config('qualitygate', {
  cmd = { 'qualitygate', 'lsp', '--skip', 'dupdetect' },
  filetypes = { 'go' },
  root_markers = { 'go.work', 'go.mod' },
})
vim.lsp.enable('qualitygate')

-- Prints the code that each diagnostic underlines, once there are n of them.
local function print_diagnostics(step, n)
  assert(vim.wait(300000, function() return #vim.diagnostic.get(0) == n end), step)
  local seen = vim.tbl_map(function(d)
    return d.code .. ' ' .. vim.api.nvim_buf_get_text(0, d.lnum, d.col, d.end_lnum, d.end_col, {})[1]
  end, vim.diagnostic.get(0))
  io.stdout:write(step, ': ', table.concat(seen, ', '), '\n')
end

vim.cmd.edit('price/price.go')
print_diagnostics('opened', 3)

vim.api.nvim_buf_set_lines(0, 5, 5, false, { 'func Open() {}', '' })
print_diagnostics('typed', 4)

-- On a busy machine, the fixes may not be ready at the first request.
repeat
  vim.lsp.buf.code_action({ context = { only = { 'source.fixAll' }, diagnostics = {} }, apply = true })
until vim.wait(3000, function() return vim.fn.search('strings.Contains', 'n') > 0 end)
print_diagnostics('fixed', 2)
