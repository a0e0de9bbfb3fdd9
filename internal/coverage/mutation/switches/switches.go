// Package switches compiles all mutants into one binary, and turns one of them on
// for each run.
//
// Each package maps a control file into memory. The file says which mutant is on, and
// gets a count of hits for each mutant's code, so children of the tests take part too.
package switches

import (
	"encoding/binary"
	"fmt"
	"go/ast"
	"go/build/constraint"
	"go/version"
	"os"
	"path/filepath"
	"slices"

	"github.com/qualitygate/qualitygate/internal/coverage/instrument"
	"github.com/qualitygate/qualitygate/internal/coverage/mutation/mutant"
	"github.com/qualitygate/qualitygate/internal/coverage/probe"
	"github.com/qualitygate/qualitygate/internal/coverage/scope"
	"github.com/qualitygate/qualitygate/internal/source"
)

// A control file is words of four bytes: the site that is on, the limit of hits, and
// then two for each site, which are its hits and whether its mutant would have differed.
const (
	wordSize    = 4
	headerWords = 2
	siteWords   = 2
)

// The file is mapped at the first hit, as variables may be initialised before init runs.
// A process that cannot map it has no mutant on.
const runtimeCode = `
var NAMEwords *[SIZE / 4]uint32

func init() { NAMEdiffers(0) }

//go:norace
func NAME(i uint32) uint8 {
	words := NAMEopen()
	words[i]++
	if words[1] != 0 && words[i] > words[1] {
		NAMEsyscall.Exit(3)
	}
	if words[0] == i {
		return 1
	}
	return 0
}

//go:norace
func NAMEdiffers(i uint32) uint8 {
	if words := NAMEopen(); i != 0 {
		words[i+1] = 1
	}
	return 0
}

//go:norace
func NAMEopen() *[SIZE / 4]uint32 {
	if uintptr(NAMEunsafe.Pointer(NAMEwords)) == 0 {
		NAMEmap()
	}
	return NAMEwords
}

//go:norace
func NAMEmap() {
	MAPFILE
	if at == none {
		at = NAMEunsafe.Pointer(&[SIZE / 4]uint32{})
	}
	NAMEwords = (*[SIZE / 4]uint32)(at)
}
`

// A Board is an overlay with a switch for each of some mutants, which go by their indexes.
type Board struct {
	*instrument.Overlay
	units []unit
}

// A unit is the mutants that share a control file.
type unit struct {
	file    string
	mutants []int
}

func site(position int) int { return headerWords + siteWords*position }

// New writes the overlay. The caller must close it.
func New(s *scope.Scope, b *scope.Build, flags scope.Flags, mutants []*mutant.Mutant) (*Board, error) {
	byFile := map[*source.File][]int{}
	for i, m := range mutants {
		byFile[m.File] = append(byFile[m.File], i)
	}

	board := &Board{}
	edit := func(rt *probe.Runtime, host *source.File, files []*scope.File) map[*source.File][]probe.Edit {
		u, edits := unit{file: rt.Name}, map[*source.File][]probe.Edit{}
		for _, f := range files {
			sites := map[*mutant.Mutant]mutant.Site{}
			for _, i := range byFile[f.File] {
				sites[mutants[i]] = mutant.Site{Runtime: rt.Name, Number: site(len(u.mutants))}
				u.mutants = append(u.mutants, i)
			}
			edits[f.File] = mutant.Switches(sites)
		}

		rt.Size = wordSize * site(len(u.mutants))
		edits[host] = append(rt.HostCode(host.Syntax(), "", runtimeCode+mutant.Helpers()), edits[host]...)
		for f := range edits {
			edits[f] = append(edits[f], allowGenerics(f)...)
		}
		board.units = append(board.units, u)
		return edits
	}

	var err error
	board.Overlay, err = instrument.Rewrite(s, b, flags, instrument.Rewriter{Wants: func(f *scope.File) bool { return byFile[f.File] != nil }, Edit: edit})
	return board, err
}

// allowGenerics raises the language version of a file in an old module. Go 1.21 is the
// least that a file can ask for, and gives no old code a new meaning.
func allowGenerics(f *source.File) []probe.Edit {
	if version.Compare("go"+f.Package.Module.GoVersion(), "go1.18") >= 0 {
		return nil
	}

	syntax := f.Syntax()
	var edits []probe.Edit
	for _, c := range headerComments(syntax) {
		if constraint.IsGoBuild(c.Text) { // a file may have only one
			edits = append(edits, probe.Edit{Pos: c.Pos(), End: c.End()})
		}
	}

	line := "go1.21"
	if f.Constraint() != nil {
		line += " && (" + f.Constraint().String() + ")"
	}
	text := fmt.Sprintf("\n//go:build %s\n\n//line :%d:1\n", line, f.Fset().Position(syntax.Package).Line)
	return append(edits, probe.Edit{Pos: syntax.Package, End: syntax.Package, Text: text})
}

func headerComments(syntax *ast.File) []*ast.Comment {
	var comments []*ast.Comment
	for _, group := range syntax.Comments {
		if group.Pos() < syntax.Package {
			comments = append(comments, group.List...)
		}
	}
	return comments
}

// None is the index with which no mutant is on.
const None = -1

// Set prepares the control files in dir for a run with one mutant on. A process ends
// once it has passed any one switch more than limit times, unless that is 0.
func (b *Board) Set(dir string, on int, limit uint32) error {
	for _, u := range b.units {
		var word uint32
		if position := slices.Index(u.mutants, on); position >= 0 {
			word = uint32(site(position))
		}

		header := binary.NativeEndian.AppendUint32(binary.NativeEndian.AppendUint32(nil, word), limit)
		if err := os.WriteFile(filepath.Join(dir, u.file), header, 0o666); err != nil {
			return err
		}
	}
	return nil
}

// A Hit says that a run has reached the code of a mutant.
type Hit struct {
	Mutant int32
	Count  uint32
	// Differs is set if the mutant would have given another value. Only a watched one notes that.
	Differs bool
}

// Read gives the hits of the last run with the control files in dir, by ascending mutant.
func (b *Board) Read(dir string) []Hit {
	var hits []Hit
	for _, u := range b.units {
		data, _ := os.ReadFile(filepath.Join(dir, u.file))
		if len(data) != wordSize*site(len(u.mutants)) {
			continue // no process has loaded the package
		}

		word := func(i int) uint32 { return binary.NativeEndian.Uint32(data[wordSize*i:]) }
		for position, i := range u.mutants {
			if count := word(site(position)); count > 0 {
				hits = append(hits, Hit{int32(i), count, word(site(position)+1) != 0})
			}
		}
	}
	slices.SortFunc(hits, func(a, b Hit) int { return int(a.Mutant - b.Mutant) })
	return hits
}
