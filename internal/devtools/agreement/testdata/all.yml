# Every bundled linter and formatter, at its defaults.
version: "2"
linters:
  default: none
  enable: [
    asasalint, asciicheck, bidichk, bodyclose, canonicalheader, containedctx, contextcheck, copyloopvar,
    cyclop, decorder, depguard, dogsled, dupl, dupword, durationcheck, err113, errcheck, errchkjson, errname,
    errorlint, exhaustive, exhaustruct, exhaustruct_v5, exptostd, fatcontext, forbidigo, forcetypeassert,
    funlen, ginkgolinter, gocheckcompilerdirectives, gochecknoinits, gochecksumtype, gocognit, goconst,
    gocritic, gocyclo, godoclint, godot, godox, goheader, gomoddirectives, gomodguard, goprintffuncname,
    gosec, gosmopolitan, govet, grouper, iface, importas, ineffassign, intrange, lll, loggercheck, makezero,
    mirror, misspell, mnd, modernize, musttag, nakedret, nestif, nilerr, nilnesserr, noctx, nolintlint,
    nosprintfhostport, paralleltest, perfsprint, prealloc, predeclared, promlinter, protogetter, reassign,
    recvcheck, revive, rowserrcheck, sloglint, spancheck, sqlclosecheck, staticcheck, tagliatelle,
    testableexamples, testifylint, thelper, tparallel, unconvert, unparam, unused, usestdlibvars, usetesting,
    wastedassign, whitespace, wrapcheck, zerologlint]
formatters:
  enable: [gci, gofmt, gofumpt, goimports]
