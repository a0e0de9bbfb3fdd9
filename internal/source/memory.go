package source

import (
	"go/ast"
	"go/token"
	"sync"

	"github.com/qualitygate/qualitygate/internal/sys/cache"
)

// A Memory keeps the syntax of files from one set to the next, for a process that checks
// again after each edit. It has the last version of each file. The zero value is empty.
type Memory struct {
	once  sync.Once
	fset  *token.FileSet
	files sync.Map // of *parsedText, by path
}

// A parsedText is all that follows from a file's name and text alone.
type parsedText struct {
	hash   cache.Key
	text   []byte
	syntax *ast.File
	err    error
}

func (m *Memory) fileSet() *token.FileSet {
	if m == nil {
		return token.NewFileSet()
	}
	m.once.Do(func() { m.fset = token.NewFileSet() })
	return m.fset
}

// recall gives nil unless the file has the content that it had.
func (m *Memory) recall(path string, hash cache.Key) *parsedText {
	if m == nil {
		return nil
	}
	if old, ok := m.files.Load(path); ok && old.(*parsedText).hash == hash {
		return old.(*parsedText)
	}
	return nil
}

func (m *Memory) keep(path string, p *parsedText) {
	if m == nil {
		return
	}
	if old, ok := m.files.Swap(path, p); ok {
		m.fset.RemoveFile(m.fset.File(old.(*parsedText).syntax.FileStart))
	}
}
