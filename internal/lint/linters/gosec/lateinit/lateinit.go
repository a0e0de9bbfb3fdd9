//go:build !go1.27

package lateinit

import "unsafe"

// A task is the linker's record of a package's initialisation, which the runtime
// calls initTask. The addresses of count functions follow it in memory. The build
// constraint keeps this file to the releases in which that is known to hold.
type task struct{ state, count uint32 }

const done = 2

//go:linkname adjacency github.com/ccojocar/zxcvbn-go/adjacency..inittask
var adjacency task

//go:linkname frequency github.com/ccojocar/zxcvbn-go/frequency..inittask
var frequency task

//go:linkname matching github.com/ccojocar/zxcvbn-go/matching..inittask
var matching task

// postponed has the functions that the runtime was made to skip, in their order.
var postponed []func()

// The language initialises packages in the order of their paths, each once its
// imports are done. This package imports nothing, and those wait for "log".
func init() {
	for _, t := range []*task{&adjacency, &frequency, &matching} {
		postponed = append(postponed, t.take()...)
	}
}

// take marks the task as done, and gives the functions that it had yet to run.
func (t *task) take() []func() {
	if t.state == done {
		return nil
	}
	t.state = done

	var funcs []func()
	for i := range uintptr(t.count) {
		// A func value points to the address of its code.
		address := unsafe.Add(unsafe.Pointer(t), unsafe.Sizeof(*t)+i*unsafe.Sizeof(uintptr(0)))
		funcs = append(funcs, *(*func())(unsafe.Pointer(&address)))
	}
	return funcs
}
