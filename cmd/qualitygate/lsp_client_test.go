package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
)

type object = map[string]any

// An editor is the client of a running `qualitygate lsp`. It names files from its directory.
type editor struct {
	testing.TB
	dir      string
	server   *exec.Cmd
	in       io.WriteCloser
	messages chan gjson.Result
	// last is the latest ID or version.
	last int
	// published has the latest diagnostics of each file, and shown all messages for the user.
	published map[string]gjson.Result
	shown     []string
}

func startEditor(t testing.TB, dir, cache string, flags ...string) *editor {
	e := &editor{TB: t, dir: dir, messages: make(chan gjson.Result, 1000), published: map[string]gjson.Result{}}
	e.server = exec.CommandContext(t.Context(), "qualitygate", append([]string{"lsp"}, flags...)...)
	e.server.Dir, e.server.Stderr, e.server.Env = dir, os.Stderr, append(os.Environ(), "GOFLAGS=", "QUALITYGATE_CACHE="+cache)
	out, err := e.server.StdoutPipe()
	testenv.Must(t, err)
	e.in, err = e.server.StdinPipe()
	testenv.Must(t, err)
	testenv.Must(t, e.server.Start())
	t.Cleanup(func() { _ = e.server.Wait() })

	go func() {
		defer close(e.messages)
		for r := bufio.NewReader(out); ; {
			var length int64
			if _, err := fmt.Fscanf(r, "Content-Length: %d\r\n\r\n", &length); err != nil {
				return
			}
			body, _ := io.ReadAll(io.LimitReader(r, length))
			e.messages <- gjson.ParseBytes(body)
		}
	}()
	return e
}

// initialize asks for a trace, which tells when a check has ended.
func (e *editor) initialize(encodings ...string) {
	e.ask("initialize", object{"rootUri": e.uri("."), "trace": "messages", "capabilities": object{"general": object{"positionEncodings": encodings}}})
}

func (e *editor) uri(name string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(filepath.Join(e.dir, name)), "/")}).String()
}

func (e *editor) send(m object) {
	body, err := json.Marshal(m)
	testenv.Must(e, err)
	fmt.Fprintf(e.in, "Content-Length: %d\r\n\r\n%s", len(body), body)
}

func (e *editor) notify(method string, params object) {
	e.send(object{"jsonrpc": "2.0", "method": method, "params": params})
}

// await reads messages up to one that is wanted.
func (e *editor) await(wanted func(gjson.Result) bool) gjson.Result {
	e.Helper()
	for limit := time.After(5 * time.Minute); ; {
		select {
		case m, ok := <-e.messages:
			if !ok {
				e.Fatal("the server has ended")
			}
			switch m.Get("method").Str {
			case "textDocument/publishDiagnostics":
				e.published[m.Get("params.uri").Str] = m.Get("params")
			case "window/showMessage":
				e.shown = append(e.shown, m.Get("params.message").Str)
			}
			if wanted(m) {
				return m
			}
		case <-limit:
			e.Fatalf("the server is silent, after %v and %q", e.published, e.shown)
		}
	}
}

func (e *editor) ask(method string, params object) gjson.Result {
	e.Helper()
	e.last++
	e.send(object{"jsonrpc": "2.0", "id": e.last, "method": method, "params": params})
	return e.await(func(m gjson.Result) bool { return int(m.Get("id").Int()) == e.last })
}

func (e *editor) read(name string) string {
	text, err := os.ReadFile(filepath.Join(e.dir, name))
	testenv.Must(e, err)
	return string(text)
}

// save writes a file as many editors do, by a rename.
func (e *editor) save(name, text string) {
	path := filepath.Join(e.dir, name)
	testenv.Must(e, os.MkdirAll(filepath.Dir(path), 0o777))
	testenv.Must(e, os.WriteFile(path+"~", []byte(text), 0o666))
	testenv.Must(e, os.Rename(path+"~", path))
}

func (e *editor) open(name, text string) {
	e.last++
	e.notify("textDocument/didOpen", object{"textDocument": object{"uri": e.uri(name), "version": e.last, "text": text}})
}

func (e *editor) change(name string, changes ...object) {
	e.last++
	e.notify("textDocument/didChange", object{"textDocument": object{"uri": e.uri(name), "version": e.last}, "contentChanges": changes})
}

// checked waits until the package of the file that was changed last has had some rules.
func (e *editor) checked(name, rules string) {
	e.Helper()
	trace := fmt.Sprintf("checked %s with %s ", filepath.Dir(filepath.Join(e.dir, name)), rules)
	e.await(func(m gjson.Result) bool {
		return int(e.published[e.uri(name)].Get("version").Int()) == e.last && strings.HasPrefix(m.Get("params.message").Str, trace)
	})
}

func (e *editor) retype(name, text string) {
	e.Helper()
	e.change(name, object{"text": text})
	e.checked(name, "all rules")
}

// diagnostics spells those of a file as "code line:character-character", counting from 0.
func (e *editor) diagnostics(name string) string {
	var all []string
	for _, d := range e.published[e.uri(name)].Get("diagnostics").Array() {
		all = append(all, fmt.Sprintf("%s %s:%s-%s", d.Get("code"), d.Get("range.start.line"), d.Get("range.start.character"), d.Get("range.end.character")))
	}
	return strings.Join(slices.Sorted(slices.Values(all)), ", ")
}

func (e *editor) expect(what, got, want string) {
	e.Helper()
	if got != want {
		e.Errorf("%s:\n got: %s\nwant: %s", what, got, want)
	}
}

// applyEdits takes edits of whole lines.
func applyEdits(text string, edits gjson.Result) string {
	lines := strings.SplitAfter(text, "\n")
	for _, edit := range slices.Backward(edits.Array()) {
		lines = slices.Replace(lines, int(edit.Get("range.start.line").Int()), int(edit.Get("range.end.line").Int()), edit.Get("newText").Str)
	}
	return strings.Join(lines, "")
}
