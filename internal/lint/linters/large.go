package linters

// These adapters do more than pass settings on: their libraries would start the go
// command, read files or keep state, if they were left to themselves.
import (
	_ "github.com/qualitygate/qualitygate/internal/lint/linters/contextcheck"
	_ "github.com/qualitygate/qualitygate/internal/lint/linters/dupl"
	_ "github.com/qualitygate/qualitygate/internal/lint/linters/errcheck"
	_ "github.com/qualitygate/qualitygate/internal/lint/linters/exhaustive"
	_ "github.com/qualitygate/qualitygate/internal/lint/linters/gci"
	_ "github.com/qualitygate/qualitygate/internal/lint/linters/goconst"
	_ "github.com/qualitygate/qualitygate/internal/lint/linters/gocritic"
	_ "github.com/qualitygate/qualitygate/internal/lint/linters/godoclint"
	_ "github.com/qualitygate/qualitygate/internal/lint/linters/godot"
	_ "github.com/qualitygate/qualitygate/internal/lint/linters/gofmt"
	_ "github.com/qualitygate/qualitygate/internal/lint/linters/gofumpt"
	_ "github.com/qualitygate/qualitygate/internal/lint/linters/goimports"
	_ "github.com/qualitygate/qualitygate/internal/lint/linters/gomoddirectives"
	_ "github.com/qualitygate/qualitygate/internal/lint/linters/gomodguard"
	_ "github.com/qualitygate/qualitygate/internal/lint/linters/gosec"
	_ "github.com/qualitygate/qualitygate/internal/lint/linters/misspell"
	_ "github.com/qualitygate/qualitygate/internal/lint/linters/musttag"
	_ "github.com/qualitygate/qualitygate/internal/lint/linters/promlinter"
	_ "github.com/qualitygate/qualitygate/internal/lint/linters/revive"
	_ "github.com/qualitygate/qualitygate/internal/lint/linters/unparam"
)
