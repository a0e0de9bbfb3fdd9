package lsp_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/engine"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/lint/syntaxrule"
	"github.com/qualitygate/qualitygate/internal/lsp"
	"github.com/qualitygate/qualitygate/internal/rule"
)

// blocked lets the analyzer of that name end.
var blocked = make(chan struct{})

// stuck is the same for an analyzer that even the quick check runs.
var stuck = make(chan struct{})

func init() {
	rule.Register(rule.Rule{Name: "stuck", Group: rule.Custom, Needs: rule.Module, OptIn: true, Maker: rule.Fixed(func() *analysis.Analyzer {
		return syntaxrule.Rule{Name: "stuck", Check: func(s syntaxrule.Scope) syntaxrule.Result {
			file := s.Package.Files[0]
			if strings.Contains(string(file.Text()), "stuck") {
				<-stuck
			}
			broken := []finding.Edit{{File: file.Path, Text: "("}}
			return syntaxrule.Result{Findings: []finding.Finding{{Place: finding.Place{File: file.Path, Line: 1}, Edits: broken, Fixes: []finding.Fix{{Message: "Break it", Edits: broken}}}}}
		}}.Analyzer()
	})})
	for name, run := range map[string]func(){"panics": func() { panic("boom") }, "blocks": func() { <-blocked }} {
		a := &analysis.Analyzer{Name: name, Doc: name, Run: func(*analysis.Pass) (any, error) { run(); return nil, nil }}
		rule.Register(rule.Rule{Name: name, Group: rule.Custom, Needs: rule.Syntax, OptIn: true, Maker: rule.Maker{
			New: func(any, rule.Env) ([]*analysis.Analyzer, error) { return []*analysis.Analyzer{a}, nil },
		}})
	}
	rule.Register(rule.Rule{Name: "unbuildable", Group: rule.Custom, Needs: rule.Module, OptIn: true, Maker: rule.Maker{
		New: func(any, rule.Env) ([]*analysis.Analyzer, error) { panic("boom") },
	}})
}

func frame(format string, args ...any) string {
	body := fmt.Sprintf(format, args...)
	return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body)
}

// A session is a server with one more rule, and one open file.
type session struct {
	t        *testing.T
	in       io.Writer
	out      *bufio.Reader
	document string
}

func start(t *testing.T, name string) session {
	dir := t.TempDir()
	t.Setenv("QUALITYGATE_CACHE", t.TempDir())
	testenv.Must(t, os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module example.com/a\n"), 0o666))
	requests, in, err := os.Pipe()
	testenv.Must(t, err)
	out, replies, err := os.Pipe()
	testenv.Must(t, err)
	go lsp.Serve(t.Context(), requests, replies, lsp.Options{Rules: engine.Rules{Only: []string{"doccover", name}}, Request: engine.Request{NoCache: true}})

	s := session{t, in, bufio.NewReader(out), fmt.Sprintf(`"textDocument": {"uri": %q, "text": "package a\nfunc F() {}"}`, "file:///"+strings.TrimPrefix(filepath.ToSlash(dir), "/")+"/a.go")}
	fmt.Fprint(in, frame(`{"id": 1, "method": "initialize", "params": {"trace": "off"}}`), frame(`{"method": "textDocument/didOpen", "params": {%s}}`, s.document))
	return s
}

func (s session) await(text string) (seen string) {
	for !strings.Contains(seen, text) {
		more, err := s.out.ReadString('}')
		testenv.Must(s.t, err)
		seen += more
	}
	return seen
}

func TestAPanicIsShownAndEndsNothing(t *testing.T) {
	for _, name := range []string{"panics", "unbuildable"} {
		s := start(t, name)
		s.await("panicked on package")
		fmt.Fprint(s.in, frame(`{"id": 2, "method": "shutdown"}`))
		s.await(`"id":2,"jsonrpc":"2.0","result":null`)
	}
}

func TestASlowRuleHoldsUpNeitherActionsNorTheNextEdit(t *testing.T) {
	defer close(blocked)
	s := start(t, "blocks")
	s.await("F has no doc comment")
	fmt.Fprint(s.in, frame(`{"id": 2, "method": "textDocument/codeAction", "params": {%s, "range": {"end": {"line": 9}}}}`, s.document))
	s.await("Ignore doccover here")
	fmt.Fprint(s.in, frame(`{"method": "textDocument/didChange", "params": {%s, "contentChanges": [{"range": {"start": {"line": 9}, "end": {"line": 9}}, "text": "\nfunc G() {}"}]}}`, s.document))
	s.await("G has no doc comment")
}

func TestNoActionIsOfferedThatWouldBreakTheFileOrIsForOtherText(t *testing.T) {
	defer close(stuck)
	s := start(t, "stuck")
	ask := frame(`{"id": 2, "method": "textDocument/codeAction", "params": {%s}}`, s.document)
	fmt.Fprint(s.in, ask)
	if seen := s.await("Ignore stuck here"); strings.Contains(seen, "Break it") {
		t.Errorf("it offers %s", seen)
	}
	fmt.Fprint(s.in, frame(`{"method": "textDocument/didChange", "params": {%s, "contentChanges": [{"text": "package stuck"}]}}`, s.document), ask)
	s.await(`"result":[]`)
}

func TestAServerThatIsCutOffHasNotShutDown(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	silent, _ := io.Pipe()
	broken := io.MultiReader(strings.NewReader("Content-Length: 9\r\n\r\n"), iotest.ErrReader(io.ErrClosedPipe))
	if lsp.Serve(ended, silent, io.Discard, lsp.Options{}) || lsp.Serve(t.Context(), broken, io.Discard, lsp.Options{}) {
		t.Error("it reports an orderly end")
	}
}

// Whatever one message holds, the next is answered.
func FuzzMessages(f *testing.F) {
	f.Add(`{"method": "textDocument/didChange", "params": {"textDocument": {"uri": "file:///elsewhere/a.go"}, "contentChanges": [{"range": {"start": {"line": 1, "character": 9}, "end": {"line": -1}}, "text": "é"}]}}`)
	f.Add(`{"id": "x", "method": "textDocument/hover", "params": {"textDocument": {"uri": "file:///elsewhere/a.go"}}}`)
	f.Fuzz(func(t *testing.T, body string) {
		if strings.Contains(body, "exit") || strings.Contains(body, "Folders") || strings.Contains(body, "formatting") {
			return // these may end the server, or have it read files
		}
		in := frame(`{"id": 1, "method": "initialize", "params": {"rootUri": "file:///nowhere"}}`) +
			frame(`{"method": "textDocument/didOpen", "params": {"textDocument": {"uri": "file:///elsewhere/a.go", "text": "a\r\n😀\n"}}}`) +
			frame("%s", body) + frame(`{"id": 2, "method": "shutdown"}`)
		if !lsp.Serve(t.Context(), strings.NewReader(in), io.Discard, lsp.Options{}) {
			t.Error("the last request was lost")
		}
	})
}
