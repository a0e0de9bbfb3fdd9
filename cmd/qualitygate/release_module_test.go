package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"
)

const libraryMod = "module example.com/lib\n\ngo 1.26\n"

// publish serves a version of a module to p's go command, from a directory.
func (p *releaseProject) publish(version module.Version, files map[string]string) {
	p.t.Helper()
	var archive bytes.Buffer
	if err := zip.CreateFromDir(&archive, version, newReleaseProject(p.t, files).dir); err != nil {
		p.t.Fatal(err)
	}
	proxy := &releaseProject{t: p.t, dir: p.t.TempDir()}
	base := version.Path + "/@v/"
	proxy.write(base+"list", version.Version+"\n")
	proxy.write(base+version.Version+".info", fmt.Sprintf(`{"Version":%q}`, version.Version))
	proxy.write(base+version.Version+".mod", files["go.mod"])
	proxy.write(base+version.Version+".zip", archive.String())
	p.env = append(p.env, "GOPROXY=file:///"+strings.TrimPrefix(filepath.ToSlash(proxy.dir), "/"), "GOSUMDB=off", "GONOPROXY=", "GOPRIVATE=",
		"GOMODCACHE="+p.t.TempDir(), "GOFLAGS=-modcacherw -buildvcs=false")
}

func TestDownstreamTestsAPublishedDependent(t *testing.T) {
	t.Parallel()
	p := newReleaseProject(t, map[string]string{"go.mod": libraryMod, "lib.go": "package lib\n", "text/text.go": "package text\n"})
	p.git("commit", "-qm", "first")
	p.git("tag", "v1.0.0")
	p.publish(module.Version{Path: "example.com/app", Version: "v0.3.0"}, map[string]string{
		"go.mod": "module example.com/app\n\ngo 1.26\n\nrequire example.com/lib v1.0.0\n\nreplace example.com/tools => ../unpublished\n",
		"app.go": "package app\n\nimport _ \"example.com/lib/text\"\n",
	})
	temp := t.TempDir()
	p.env = append(p.env, "TMPDIR="+temp)
	_, stderr := p.release(0, "--skip", "pack,audit,contract", "--package", "example.com/app")
	p.says(stderr, "example.com/app@v0.3.0: passed")

	p.git("rm", "-qr", "text")
	stdout, _ := p.release(1, "--only", "downstream", "--package", "example.com/app@v0.3.0")
	p.says(stdout, "example.com/app@v0.3.0 fails with the work tree, and not with v1.0.0", "example.com/lib/text")
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("temporary files are left: %v", left)
	}
}

func TestDocLinksLeadIntoADownloadedModule(t *testing.T) {
	t.Parallel()
	p := newReleaseProject(t, map[string]string{
		"LICENSE": "Do as you like.\n",
		"go.mod":  libraryMod + "\nrequire example.com/dep v1.0.0\n",
		"lib.go":  "// Package lib calls [dep.Open],\n// and not [dep.Close].\npackage lib\n\nimport _ \"example.com/dep\"\n",
		"use.go":  "// Use is not [dep.Close].\npackage lib\n\nimport \"example.com/dep\"\n\nvar Use = dep.Open\n",
	})
	p.publish(module.Version{Path: "example.com/dep", Version: "v1.0.0"},
		map[string]string{"go.mod": "module example.com/dep\n", "dep.go": "package dep\n\nfunc Open() {}\n"})
	p.git("commit", "-qm", "first")
	sameFindings(t, p.findings(0, "--only", "docs"))
	sameFindings(t, p.findings(1, "--only", "pack"), "go.sum:0 tidy") // which downloads it
	sameFindings(t, p.findings(1, "--only", "docs"), "use.go:1 doc-link")
}

// Git on Windows gives go.sum such line ends, and `go mod tidy -diff` then fails.
func TestACheckoutWithCRLFIsTidy(t *testing.T) {
	t.Parallel()
	p := newReleaseProject(t, map[string]string{
		"LICENSE": "Do as you like.\n",
		"go.mod":  libraryMod + "\nrequire example.com/dep v1.0.0\n",
		"lib.go":  "package lib\n\nimport _ \"example.com/dep\"\n",
	})
	p.publish(module.Version{Path: "example.com/dep", Version: "v1.0.0"}, map[string]string{"go.mod": "module example.com/dep\n", "dep.go": "package dep\n"})
	p.run("go", "mod", "tidy")
	p.run("go", "mod", "vendor")
	p.git("add", "-A")
	p.git("commit", "-qm", "first")
	p.git("config", "core.autocrlf", "true")
	p.git("rm", "-qr", ".")
	p.git("reset", "-q", "--hard")
	if sum, _ := os.ReadFile(filepath.Join(p.dir, "go.sum")); !bytes.Contains(sum, []byte("\r\n")) {
		t.Fatalf("go.sum is %q", sum)
	}
	p.env = append(p.env, "GOPROXY=off", "GOFLAGS=-mod=vendor")
	sameFindings(t, p.findings(0, "--only", "pack"))
}

func TestAuditReadsADatabaseOverHTTP(t *testing.T) {
	t.Parallel()
	files := map[string]string{
		"/index/db.json.gz":      `{"modified": "2099-01-01T00:00:00Z"}`,
		"/index/modules.json.gz": `[{"path": "stdlib", "vulns": [{"id": "GO-2099-0001"}]}]`,
		"/ID/GO-2099-0001.json.gz": `{"id": "GO-2099-0001", "affected": [{"package": {"name": "stdlib", "ecosystem": "Go"},
			"ranges": [{"type": "SEMVER", "events": [{"introduced": "0"}]}], "ecosystem_specific": {"imports":
			[{"path": "unicode/utf8", "symbols": ["ValidRune"]}]}}]}`,
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if files[r.URL.Path] == "" {
			fmt.Fprint(w, "<html>Sign in to this network</html>")
			return
		}
		compressed := gzip.NewWriter(w)
		fmt.Fprint(compressed, files[r.URL.Path])
		compressed.Close()
	}))
	defer server.Close()
	p := newReleaseProject(t, map[string]string{
		"go.mod": libraryMod, "lib.go": "package lib\n\nimport \"unicode/utf8\"\n\nfunc Valid() bool { return utf8.ValidRune(0) }\n",
	})
	sameFindings(t, p.findings(1, "--only", "audit", "--db", server.URL), "lib.go:5 GO-2099-0001")
	_, stderr := p.release(2, "--only", "audit", "--db", server.URL+"/portal")
	p.says(stderr, "audit       could not run")
}

func TestFilesPastALimitAreRefused(t *testing.T) {
	t.Parallel()
	files := map[string]string{"LICENSE": "Do as you like.\n", "go.mod": libraryMod, "lib.go": "package lib\n", "data.bin": "x", "big.md": "x", "README.md": "[a](big.md#top-part)"}
	files["deep.md"] = "\n" + strings.Repeat(">", 201)
	files["marks.md"] = strings.Repeat("*a_\n", 2000) + "\n" + strings.Repeat("*a_\n", 200_000)
	files["defined.md"] = strings.Repeat("[a]: README.md\n", 20_001)
	files["table.md"] = strings.Repeat("|a", 1000) + "\n" + strings.Repeat("|-", 1000) + "\n" + strings.Repeat("a\n", 1000)
	files["tables.md"] = strings.Repeat(strings.Repeat("|a", 100)+"\n"+strings.Repeat("|-", 100)+"\n\n", 2) + strings.Repeat("a\n", 20_000)
	files["headings.md"] = "[a](#part-x)\n" + strings.Repeat("# part\n", 501)
	for i := range 50 {
		files[fmt.Sprintf("docs/%d.txt", i)] = ""
	}
	p := newReleaseProject(t, files)
	p.git("commit", "-qm", "first")
	// They grow after the commit, so that git need not store them.
	for name, size := range map[string]int64{"data.bin": zip.MaxZipFile, "big.md": 5 << 20} {
		if err := os.Truncate(filepath.Join(p.dir, name), size); err != nil {
			t.Fatal(err)
		}
	}
	stdout, stderr := p.release(2, "--only", "docs,pack")
	p.says(stdout, "data.bin: the module has 506.1 MiB, limit 500.0 MiB", "cannot read big.md", "headings.md has no such heading (docs)")
	p.says(stderr, "big.md: docs: the file is larger than 4 MiB", "deep.md:2: docs: the line nests deeper than 200",
		"marks.md:4002: docs: the paragraph has more than 4000", "defined.md:20001: docs: the file defines more than 20000", "docs/ (50)", "lib.go\n\tmarks.md",
		"table.md:1002: docs: the file's tables have more than 1000000 cells", "COULD NOT CHECK  5 errors")
}
