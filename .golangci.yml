version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - durationcheck
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - unconvert
    - unparam
    - usetesting
    - wastedassign
  settings:
    misspell:
      ignore-rules: [importas, recive] # the name of a linter, and a typo that a test fixes
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      - std-error-handling # Close, Flush, Remove and printing
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable:
    - gofmt
