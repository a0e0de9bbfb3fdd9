package linters_test

import (
	"strings"
	"testing"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/sys/gocmd"
)

// A program that imports one of these must not grow by a hundred linters, and the
// plugin must not force our versions of them on golangci-lint.
func TestPublicPackagesLinkNoLinter(t *testing.T) {
	out, err := gocmd.Command{Dir: "../../.."}.Output(t.Context(), "list", "-deps", "./analyzers/...", "./coverage", "./dircap", "./dupdetect", "./golangci")
	testenv.Must(t, err)

	for path := range strings.FieldsSeq(string(out)) {
		switch _, below, found := strings.Cut(path, "/internal/lint/linters"); below {
		case "/adapt", "/govet", "/staticcheck": // The gate has always had vet and staticcheck.
		default:
			if found {
				t.Errorf("a public package links %s", path)
			}
		}
	}
}
