package lsp

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/qualitygate/qualitygate/internal/engine"
	"github.com/qualitygate/qualitygate/internal/finding/hint"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/bom"
	"github.com/qualitygate/qualitygate/internal/sys/parallel"
	"github.com/qualitygate/qualitygate/internal/sys/watch"
)

// A round checks the open files as they were when it began, and then waits for a change on disk.
type round struct {
	*server
	ctx    context.Context
	cancel func()
	docs   []*document
	// dirs has the packages to check, in order.
	dirs []string
	// checked is closed once the round has done its checks, or given them up.
	checked chan struct{}
}

// beginRound is called with the state locked.
func (s *server) beginRound() {
	r := &round{server: s, docs: s.open, checked: make(chan struct{})}
	r.ctx, r.cancel = context.WithCancel(s.life)
	for _, doc := range s.open {
		// A file of a dependency or of Go itself is not the user's to mend.
		ours := len(s.folders) == 0 || slices.ContainsFunc(s.folders, func(dir string) bool { return source.Within(dir, doc.path) })
		if dir := filepath.Dir(doc.path); ours && !slices.Contains(r.dirs, dir) {
			r.dirs = append(r.dirs, dir)
		}
	}

	earlier := s.round
	s.round = r
	go r.run(earlier)
}

func (r *round) run(earlier *round) {
	if earlier != nil {
		earlier.cancel()
		<-earlier.checked
	}

	r.withdraw()
	for _, dir := range r.dirs[:min(len(r.dirs), 1)] {
		r.check(dir, true)
	}

	// This look comes before the full checks, so that no change during them is missed.
	paths := r.inputs()
	look := func() watch.State { return watch.Look(paths...) }
	before := look()
	for _, dir := range r.dirs {
		r.check(dir, false)
	}
	close(r.checked)

	if r.ctx.Err() == nil && !slices.Equal(paths, r.inputs()) || watch.Await(r.ctx, before, look) != nil {
		r.state.Lock()
		defer r.state.Unlock()
		r.beginRound()
	}
}

// inputs gives the paths at and below which a change can change what is shown.
func (r *round) inputs() (outer []string) {
	r.state.Lock()
	defer r.state.Unlock()
	paths := []string{hint.Dir()}
	for _, v := range r.views {
		paths = append(paths, v.watched...)
	}

	for _, path := range slices.Sorted(slices.Values(paths)) {
		if !slices.ContainsFunc(outer, func(dir string) bool { return source.Within(dir, path) }) {
			outer = append(outer, path)
		}
	}
	return outer
}

// withdraw takes back the findings of the packages that have no open file any more.
func (r *round) withdraw() {
	r.state.Lock()
	defer r.state.Unlock()
	for _, dir := range slices.Sorted(maps.Keys(r.views)) {
		if !slices.Contains(r.dirs, dir) {
			r.publish(dir, &view{})
			delete(r.views, dir)
		}
	}
}

// request is for the package in dir, with the unsaved text of some files.
func (s *server) request(dir string, docs []*document) engine.Request {
	req := s.Request
	req.Dir, req.Overlay = dir, map[string][]byte{}
	for _, doc := range docs {
		req.Overlay[doc.path] = []byte(doc.content)
	}
	return req
}

func (r *round) check(dir string, quick bool) {
	if r.ctx.Err() != nil {
		return
	}
	began := time.Now()
	checked, err := r.runGate(dir, quick)
	if err != nil {
		r.show(err.Error())
		return
	}

	r.state.Lock()
	defer r.state.Unlock()
	if r.round != r {
		return
	}
	r.publish(dir, r.newView(checked, r.views[dir], quick))
	if r.traced {
		rules := map[bool]string{true: "the quick rules", false: "all rules"}[quick]
		r.notify("$/logTrace", object{"message": fmt.Sprintf("checked %s with %s in %v", dir, rules, time.Since(began).Round(time.Millisecond))})
	}
}

func (r *round) runGate(dir string, quick bool) (_ *engine.Checked, err error) {
	defer parallel.Recover(&err, "the gate", dir)
	return engine.CheckPackage(r.ctx, r.request(dir, r.docs), r.Rules, quick), nil
}

// textOf gives a file as the editor has it or would open it.
func (r *round) textOf(path string) *text {
	if doc := find(r.docs, path); doc != nil {
		return doc.text
	}
	content, _ := source.Read(path) // a finding stands without its source
	return newText(bom.Trim(string(content)), r.units)
}

// uriFor spells an open file as the editor does.
func uriFor(docs []*document, path string) string {
	if doc := find(docs, path); doc != nil {
		return doc.uri
	}
	return uriOf(path)
}
