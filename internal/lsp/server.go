// Package lsp is a language server for the static gate. It stands beside gopls, and leaves
// syntax and type errors to that.
//
// Each change begins a round, and cancels the one before. A round checks the packages of the
// open files, the edited one first: quickly with the rules that need only the package's
// syntax, and then with all.
package lsp

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"sync"

	"github.com/qualitygate/qualitygate/internal/engine"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/bom"
)

// Options are the flags of the static gate, for every package.
type Options struct {
	Request engine.Request
	Rules   engine.Rules
}

type server struct {
	Options
	client
	// life ends with the server.
	life context.Context
	// units is nil until the client has initialized the server.
	units    encoding
	shutDown bool

	// state guards all below.
	state   sync.Mutex
	folders []string
	traced  bool
	// open has the open files, the last one edited first. A round keeps the list as it was.
	open  []*document
	round *round
	// views has what is shown of each package, by its directory.
	views map[string]*view
}

// A document is an open file. It is replaced, and never changed.
type document struct {
	uri, path string
	version   int
	*text
}

// Serve answers an editor until that exits, the input ends, or ctx does. It reports whether
// the editor has asked it to shut down before.
func Serve(ctx context.Context, in io.Reader, out io.Writer, opts Options) bool {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	opts.Request.Memory = new(source.Memory)
	s := &server{Options: opts, client: client{out: out}, life: ctx, views: map[string]*view{}}

	orderly := make(chan bool, 1)
	go func() { orderly <- s.listen(bufio.NewReader(in)) }()
	select {
	case ok := <-orderly:
		return ok
	case <-ctx.Done():
		return false
	}
}

func (s *server) listen(in *bufio.Reader) bool {
	for {
		m, err := read(in)
		fault, malformed := errors.AsType[*rpcError](err)
		switch {
		case malformed:
			s.respond(json.RawMessage("null"), nil, fault)
			s.show(err.Error())
		case err != nil || m.Method == "exit":
			return s.shutDown
		case m.Method == "": // we ask nothing, so this answers nothing
		case m.ID == nil:
			s.notified(m)
		default:
			s.asked(m)
		}
	}
}

func decode(m message) (p params, fault *rpcError) {
	if m.Params == nil {
		return p, nil
	}
	if err := json.Unmarshal(m.Params, &p); err != nil {
		return p, &rpcError{invalidParams, "malformed " + m.Method + ": " + err.Error()}
	}
	return p, nil
}

// requests are about an open file. They may take a while, so each has a goroutine.
var requests = map[string]func(*server, *document, params) (any, *rpcError){
	"textDocument/codeAction": (*server).codeActions,
	"textDocument/formatting": (*server).format,
	"textDocument/hover":      (*server).hover,
}

func (s *server) asked(m message) {
	p, fault := decode(m)
	answer, doc := requests[m.Method], s.document(pathOf(p.TextDocument.URI))
	switch {
	case fault != nil:
		s.respond(m.ID, nil, fault)
	case m.Method == "initialize" && s.units == nil:
		s.respond(m.ID, s.initialize(p), nil)
	case s.units == nil:
		s.respond(m.ID, nil, &rpcError{notInitialized, "the server is not initialized"})
	case s.shutDown:
		s.respond(m.ID, nil, &rpcError{invalidRequest, "the server has shut down"})
	case m.Method == "shutdown":
		s.shutDown = true
		s.respond(m.ID, nil, nil)
	case answer == nil:
		s.respond(m.ID, nil, &rpcError{unknownMethod, "qualitygate does not answer " + m.Method})
	case doc == nil:
		s.respond(m.ID, nil, nil)
	default:
		go func() {
			result, fault := answer(s, doc, p)
			s.respond(m.ID, result, fault)
		}()
	}
}

func (s *server) initialize(p params) object {
	name := "utf-16"
	offered := p.Capabilities.General.PositionEncodings
	if i := slices.IndexFunc(offered, func(name string) bool { return encodings[name] != nil }); i >= 0 {
		name = offered[i]
	}
	s.units, s.traced = encodings[name], tracing(p.Trace)
	s.changeFolders(append(p.WorkspaceFolders, folder{p.RootURI}), nil)

	const incremental = 2
	return object{
		"serverInfo": object{"name": "qualitygate"},
		"capabilities": object{
			"positionEncoding":           name,
			"textDocumentSync":           object{"openClose": true, "change": incremental},
			"codeActionProvider":         object{"codeActionKinds": []string{quickFix, fixAll}},
			"documentFormattingProvider": true,
			"hoverProvider":              true,
			"workspace":                  object{"workspaceFolders": object{"supported": true, "changeNotifications": true}},
		},
	}
}

func tracing(value string) bool { return value != "" && value != "off" }

func (s *server) changeFolders(added, removed []folder) {
	for _, f := range slices.Concat(added, removed) {
		s.folders = slices.DeleteFunc(s.folders, func(dir string) bool { return dir == pathOf(f.URI) })
	}
	for _, f := range added {
		if dir := pathOf(f.URI); dir != "" {
			s.folders = append(s.folders, dir)
		}
	}
}

func (s *server) notified(m message) {
	p, fault := decode(m)
	if fault != nil {
		s.show(fault.Message)
	}
	if fault != nil || s.units == nil {
		return
	}

	s.state.Lock()
	defer s.state.Unlock()
	switch m.Method {
	case "textDocument/didOpen", "textDocument/didChange", "textDocument/didClose":
		s.changeDocument(m.Method, p)
	case "workspace/didChangeWorkspaceFolders":
		s.changeFolders(p.Event.Added, p.Event.Removed)
	case "$/setTrace":
		s.traced = tracing(p.Value)
		return
	default:
		return
	}
	s.beginRound()
}

func (s *server) changeDocument(method string, p params) {
	doc := &document{p.TextDocument.URI, pathOf(p.TextDocument.URI), p.TextDocument.Version, newText(bom.Trim(p.TextDocument.Text), s.units)}
	old := find(s.open, doc.path)
	s.open = slices.DeleteFunc(slices.Clone(s.open), func(other *document) bool { return other == old })
	if method == "textDocument/didClose" || filepath.Ext(doc.path) != ".go" {
		return
	}

	if method == "textDocument/didChange" {
		if old == nil {
			return // there is nothing to apply it to
		}
		doc.text = old.text
	}
	for _, change := range p.ContentChanges {
		content := change.Text
		if r := change.Range; r != nil {
			content = doc.content[:doc.offset(r.Start)] + content + doc.content[doc.offset(r.End):]
		}
		doc.text = newText(bom.Trim(content), s.units)
	}
	s.open = slices.Insert(s.open, 0, doc)
}

func find(docs []*document, path string) *document {
	if i := slices.IndexFunc(docs, func(doc *document) bool { return doc.path == path }); i >= 0 {
		return docs[i]
	}
	return nil
}

func (s *server) document(path string) *document {
	s.state.Lock()
	defer s.state.Unlock()
	return find(s.open, path)
}
