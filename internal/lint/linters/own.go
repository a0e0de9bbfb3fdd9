// The linters that we wrote ourselves, since the licences of the originals do not
// let us link them. Each reports what golangci-lint does, in the same words.

package linters

import (
	_ "github.com/qualitygate/qualitygate/internal/lint/linters/depguard"
	_ "github.com/qualitygate/qualitygate/internal/lint/linters/dogsled"
	_ "github.com/qualitygate/qualitygate/internal/lint/linters/gochecknoinits"
	_ "github.com/qualitygate/qualitygate/internal/lint/linters/goheader"
	_ "github.com/qualitygate/qualitygate/internal/lint/linters/gosmopolitan"
	_ "github.com/qualitygate/qualitygate/internal/lint/linters/grouper"
	_ "github.com/qualitygate/qualitygate/internal/lint/linters/lll"
	_ "github.com/qualitygate/qualitygate/internal/lint/linters/nolintlint"
)
