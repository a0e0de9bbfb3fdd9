// Package agreement compares our findings with golangci-lint's on real modules. It is
// a benchmark, so that it runs only when asked for:
//
//	go test ./internal/devtools/agreement -bench . -timeout 0 -oracle golangci-lint \
//		-work /tmp/agreement -cases ~/chi=testdata/all.yml,~/cobra=~/cobra/.golangci.yml
//
// It prints a table by case and a table by linter, and fails if a linter agrees on
// less than 99% of the files and lines. The work directory keeps golangci-lint's
// answers, which are reused, and a .diff file for each case.
package agreement
