# Every bundled linter and formatter, with most of what is off by default turned on.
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
  exclusions: {generated: disable}
  settings:
    bodyclose: {check-consumption: true}
    copyloopvar: {check-alias: true}
    cyclop: {max-complexity: 5, package-average: 2}
    decorder: {disable-dec-order-check: false, disable-init-func-first-check: false, disable-dec-num-check: false}
    errcheck: {check-type-assertions: true, check-blank: true}
    errchkjson: {check-error-free-encoding: true, report-no-exported: true}
    fatcontext: {check-struct-pointers: true}
    forbidigo: {analyze-types: true, forbid: [{pattern: '^(strings\.Split|bytes\.Buffer\.String|panic)$'}]}
    gocognit: {min-complexity: 3}
    gocritic: {enable-all: true}
    gocyclo: {min-complexity: 5}
    godoclint: {default: all}
    godot: {scope: all, capital: true}
    govet: {enable-all: true}
    iface: {enable: [identical, unused, opaque, unexported, unusedmethod]}
    importas: {no-extra-aliases: true, no-unaliased: true, alias: [{pkg: errors, alias: stderrors}]}
    makezero: {always: true}
    misspell: {locale: UK}
    nakedret: {max-func-lines: 0}
    nestif: {min-complexity: 1}
    nolintlint: {require-explanation: true, require-specific: true}
    paralleltest: {check-cleanup: true}
    perfsprint: {err-error: true, loop-other-ops: true}
    prealloc: {simple: false, for-loops: true}
    predeclared: {qualified-name: true, mode: [shadow, declare]}
    reassign: {patterns: [".*"]}
    revive: {enable-all-rules: true}
    sloglint: {no-global: all, context: all, static-msg: true, no-raw-keys: true}
    staticcheck: {checks: [all]}
    testifylint: {enable-all: true, formatter: {require-f-funcs: true}}
    unconvert: {fast-math: true, safe: true}
    unparam: {check-exported: true}
    usestdlibvars: {time-weekday: true, time-month: true, time-layout: true, crypto-hash: true}
    usetesting: {context-background: true, context-todo: true, os-temp-dir: true}
    whitespace: {multi-if: true, multi-func: true}
    wrapcheck: {report-internal-errors: true}
formatters:
  enable: [gci, gofmt, gofumpt, goimports]
