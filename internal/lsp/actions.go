package lsp

import (
	"context"
	"errors"
	"go/ast"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/tools/go/ast/astutil"

	"github.com/qualitygate/qualitygate/internal/engine"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/finding/fix"
	"github.com/qualitygate/qualitygate/internal/report/help"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/bom"
)

// The kinds of code action.
const (
	quickFix = "quickfix"
	fixAll   = "source.fixAll.qualitygate"
)

// patience bounds the wait for a round. Editors hold back the actions of gopls until we answer.
const patience = 2 * time.Second

// current gives the round that is under way, and what is shown of a document's package.
func (s *server) current(doc *document) (*round, *view) {
	s.state.Lock()
	defer s.state.Unlock()
	return s.round, s.views[filepath.Dir(doc.path)]
}

// An offer gathers the code actions for one document.
type offer struct {
	*round
	doc     *document
	file    *source.File
	planner *fix.Planner
	actions []codeAction
}

func (s *server) codeActions(doc *document, p params) (any, *rpcError) {
	r, _ := s.current(doc)
	select {
	case <-r.checked:
	case <-time.After(patience):
	}
	r, v := s.current(doc)
	file := v.file(doc)
	if file == nil {
		return []codeAction{}, nil
	}

	wanted := func(kind string) bool {
		return p.Context.Only == nil || slices.ContainsFunc(p.Context.Only, func(only string) bool { return strings.HasPrefix(kind+".", only+".") })
	}
	o := &offer{round: r, doc: doc, file: file, planner: fix.NewPlanner(v.Set), actions: []codeAction{}}
	var fresh []finding.Finding
	for _, it := range v.shown(doc.path) {
		if it.earlier { // its edits are for other text
			it.finding.Fixes, it.finding.Edits = nil, nil
		}
		if fresh = append(fresh, it.finding); wanted(quickFix) && it.Range.touches(p.Range) {
			o.addFixes(it)
			o.addDirective(it)
		}
	}
	if wanted(fixAll) {
		o.add(codeAction{Title: "Apply all safe fixes of qualitygate in this file", Kind: fixAll}, o.planner.Choose(fresh, false))
	}
	return o.actions, nil
}

func (o *offer) addFixes(it item) {
	for i, suggested := range it.finding.Fixes {
		f := it.finding
		f.Edits = suggested.Edits
		action := codeAction{Title: suggested.Message, Kind: quickFix, Diagnostics: []diagnostic{it.diagnostic}}
		if safe := len(o.planner.Choose([]finding.Finding{f}, false)) > 0; safe {
			action.IsPreferred = i == 0
		} else {
			action.Title += " (unsafe: it drops a comment or code)"
		}
		o.add(action, o.planner.Choose([]finding.Finding{f}, true))
	}
}

// add offers an action, unless its fixes are none or would break the file.
func (o *offer) add(action codeAction, fixes []finding.Finding) {
	plan, err := o.planner.Plan(context.WithoutCancel(o.ctx), fixes)
	if err != nil || len(plan.Files) == 0 {
		return
	}

	action.Edit.Changes = map[string][]textEdit{}
	for _, f := range plan.Files {
		action.Edit.Changes[uriFor(o.docs, f.Path)] = newText(bom.Trim(string(f.Old)), o.units).edits(bom.Trim(string(f.New)))
	}
	o.actions = append(o.actions, action)
}

// addDirective offers one without a reason. It suppresses nothing, and is itself a finding,
// until the user has written one.
func (o *offer) addDirective(it item) {
	if it.Code == rule.Suppression {
		return
	}
	at := position{Line: o.doc.position(o.bindingStart(o.doc.offset(it.Range.Start))).Line}
	_, line := o.doc.line(at.Line)
	text := line[:len(line)-len(strings.TrimLeft(line, " \t"))] + "//qualitygate:ignore " + it.Code + " \n"
	if strings.Contains(o.doc.content, "\r\n") {
		text = strings.Replace(text, "\n", "\r\n", 1)
	}

	action := codeAction{Title: "Ignore " + it.Code + " here, and give a reason", Kind: quickFix, Diagnostics: []diagnostic{it.diagnostic}}
	action.Edit.Changes = map[string][]textEdit{o.doc.uri: {{span{at, at}, text}}}
	if !slices.ContainsFunc(o.actions, func(other codeAction) bool { return other.Title == action.Title }) {
		o.actions = append(o.actions, action)
	}
}

// bindingStart gives the start of the innermost code around an offset that a directive can be about.
func (o *offer) bindingStart(offset int) int {
	syntax := o.file.Syntax()
	pos := syntax.FileStart + token.Pos(offset)
	path, _ := astutil.PathEnclosingInterval(syntax, pos, pos+1)
	for _, n := range path {
		switch n.(type) {
		case ast.Stmt, ast.Decl, ast.Spec:
			return min(offset, int(n.Pos()-syntax.FileStart))
		}
	}
	return offset
}

func (s *server) format(doc *document, _ params) (any, *rpcError) {
	// Without the memory, which is the rounds' alone.
	req := s.request(filepath.Dir(doc.path), []*document{doc})
	req.Memory = nil
	formatted, err := engine.FormatFile(req, s.Rules, doc.path)
	if problem, _ := errors.AsType[finding.Problem](err); err != nil && problem.File != doc.path { // gopls shows a syntax error
		return nil, &rpcError{requestFailed, err.Error()}
	}
	if formatted == nil {
		return []textEdit{}, nil
	}
	return doc.edits(string(formatted)), nil
}

// hover gives the page of each rule that has a finding at the position.
func (s *server) hover(doc *document, p params) (any, *rpcError) {
	_, v := s.current(doc)
	if v == nil {
		return nil, nil
	}

	var pages []string
	for _, it := range v.shown(doc.path) {
		if it.Range.touches(span{p.Position, p.Position}) {
			pages = append(pages, help.For(it.Code).Markdown)
		}
	}
	if pages == nil {
		return nil, nil
	}
	return object{"contents": object{"kind": "markdown", "value": strings.Join(slices.Compact(slices.Sorted(slices.Values(pages))), "\n---\n\n")}}, nil
}
