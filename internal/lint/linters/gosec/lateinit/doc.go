// Package lateinit postpones the initialisation of zxcvbn until gosec runs.
//
// The package with gosec's rules imports zxcvbn, which decodes its word lists in
// init. That allocates 18 MB and takes tens of milliseconds, which every command
// would pay, and go vet once for each package. Go has no other way to link a
// package and not initialise it. This package must import nothing but unsafe.
package lateinit

// Run initialises zxcvbn. It must be called once, before that library is used.
func Run() {
	for _, f := range postponed {
		f()
	}
}
