package probe

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"
)

// A Runtime is the code that probes call. It maps a file of flags into memory,
// so a hit is on record at once, whatever becomes of the process.
//
// It lives inside one of the package's own files. A package or a file that only
// the overlay has would trip vet, and any test that lists its own module.
type Runtime struct {
	// Name is that of the probe function, and the prefix of all other names.
	Name string
	// Path is the file of flags, and Size its length. The first flag says that
	// some process has loaded the package.
	Path string
	Size int
	// Variable, where a process has it, names a directory for flags of its own.
	Variable string
	// GOOS and GOARCH are those of the tests.
	GOOS, GOARCH string
}

// The flags come first in the file, so that they are ready before the package's
// initialisers and change nothing in their order. Until they are mapped, and in a
// program that outlives the run, hits go to the spare ones.
const variables = `;var NAMEspare [SIZE]uint8;var NAMEflags = &NAMEspare;var _ = NAMEopen()`

// Reading before writing lets all cores keep the flags in their caches. The text
// suits every language version, and does without true, nil and len, which a
// package may declare anew.
const functions = `

//go:norace
//go:nosplit
func NAME(i uint32) uint8 {
	if NAMEflags[i] == 0 {
		NAMEflags[i] = 1
	}
	return 0
}

//go:norace
//go:nosplit
//go:noinline
func NAMEcall(i uint32) uint8 { return NAME(i) }

//go:norace
func NAMEopen() uint8 {
	MAPFILE
	if at != none {
		NAMEflags = (*[SIZE]uint8)(at)
	}
	for i := range &NAMEspare {
		if NAMEspare[i] != 0 {
			NAMEflags[i] = 1
		}
	}
	return NAME(0)
}
`

const (
	openFile = `path, mode := PATH, NAMEsyscall.O_RDWR|NAMEsyscall.O_CLOEXEC
	if dir, _ := NAMEsyscall.Getenv(VARIABLE); dir != "" {
		path, mode = dir+"/NAME", mode|NAMEsyscall.O_CREAT
	}
	fd, _ := NAMEsyscall.Open(path, mode, 0666)
	defer NAMEsyscall.Close(fd)
	NAMEsyscall.Ftruncate(fd, SIZE)
	var at, none NAMEunsafe.Pointer
	`
	// mapLinux names nothing that another system lacks, so that a test can still
	// cross-compile the package.
	mapLinux = `type word = uintptr
	call, ok := interface{}(NAMEsyscall.Syscall6).(func(_, _, _, _, _, _, _ word) (word, word, NAMEsyscall.Errno))
	if ok && NAMEruntime.GOOS+"/"+NAMEruntime.GOARCH == PLATFORM {
		if address, _, errno := call(TRAP, 0, SIZE, 3, 1, word(fd), 0); errno == 0 {
			at = *(*NAMEunsafe.Pointer)(NAMEunsafe.Pointer(&address))
		}
	}`
	mapUnix = `mapped, _ := NAMEsyscall.Mmap(fd, 0, SIZE, NAMEsyscall.PROT_READ|NAMEsyscall.PROT_WRITE, NAMEsyscall.MAP_SHARED)
	at = *(*NAMEunsafe.Pointer)(NAMEunsafe.Pointer(&mapped))`
	// Windows would map its page file if it were given the invalid handle.
	mapWindows = `if fd != NAMEsyscall.InvalidHandle {
		var zero struct {
			security *NAMEsyscall.SecurityAttributes
			name     *uint16
		}
		mapping, _ := NAMEsyscall.CreateFileMapping(fd, zero.security, NAMEsyscall.PAGE_READWRITE, 0, 0, zero.name)
		defer NAMEsyscall.CloseHandle(mapping)
		address, _ := NAMEsyscall.MapViewOfFile(mapping, NAMEsyscall.FILE_MAP_WRITE, 0, 0, SIZE)
		at = *(*NAMEunsafe.Pointer)(NAMEunsafe.Pointer(&address))
	}`
)

// mmapTraps are the numbers of the mmap system call.
var mmapTraps = map[string]string{"linux/amd64": "9", "linux/arm64": "222"}

// Supported reports whether programs for the system can map a file into memory.
func Supported(goos string) bool { return !slices.Contains([]string{"js", "wasip1", "plan9"}, goos) }

// Host gives the edits that put the runtime into a file. They must come before
// the file's probes.
func (r Runtime) Host(syntax *ast.File) []Edit {
	return r.HostCode(syntax, variables, functions)
}

// HostCode puts other code into a file. declarations go after the imports, and
// must be one line. In code, which goes at the end, a line MAPFILE leaves the
// mapped file in the unsafe.Pointer at, which is equal to none if that failed.
func (r Runtime) HostCode(syntax *ast.File, declarations, code string) []Edit {
	platform := r.GOOS + "/" + r.GOARCH
	imports, mapping := `;import NAMEsyscall "syscall";import NAMEunsafe "unsafe"`, mapUnix
	switch {
	case r.GOOS == "windows":
		mapping = mapWindows
	case mmapTraps[platform] != "":
		imports, mapping = imports+`;import NAMEruntime "runtime"`, mapLinux
	}

	fill := strings.NewReplacer("NAME", r.Name, "SIZE", fmt.Sprint(r.Size), "PATH", strconv.Quote(r.Path),
		"VARIABLE", strconv.Quote(r.Variable), "PLATFORM", strconv.Quote(platform), "TRAP", mmapTraps[platform]).Replace

	afterImports := syntax.Name.End()
	for _, decl := range syntax.Decls {
		if d, ok := decl.(*ast.GenDecl); ok && d.Tok == token.IMPORT {
			afterImports = d.End()
		}
	}

	return []Edit{
		insert(syntax.Name.End(), fill(imports)),
		insert(afterImports, fill(declarations)),
		insert(syntax.FileEnd, fill(strings.Replace(code, "MAPFILE\n", openFile+mapping+"\n", 1))),
	}
}
