//go:build go1.27

package lateinit

// postponed is empty, since nobody has checked this release's runtime: zxcvbn is initialised at start-up.
var postponed []func()
