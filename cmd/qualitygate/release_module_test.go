package main

import (
	"bytes"
	"fmt"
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

func TestFilesPastALimitAreRefused(t *testing.T) {
	t.Parallel()
	files := map[string]string{"LICENSE": "Do as you like.\n", "go.mod": libraryMod, "lib.go": "package lib\n", "data.bin": "", "big.md": "", "README.md": "[a](big.md#top-part)"}
	files["deep.md"] = "\n" + strings.Repeat(">", 201)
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
	p.says(stdout, "data.bin: the module has 505.0 MiB, limit 500.0 MiB", "cannot read big.md")
	p.says(stderr, "big.md: docs: the file is larger than 4 MiB", "deep.md:2: docs: the line nests deeper than 200", "docs/ (50)")
}
