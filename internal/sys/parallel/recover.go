package parallel

import "fmt"

// Recover, when deferred, turns a panic into an error that says who panicked on
// which package, so that the other workers can go on.
func Recover(err *error, who, pkg string) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%s panicked on package %s: %v", who, pkg, cause)
	}
}
