//go:build !go1.27

package lateinit

import (
	"testing"

	"github.com/ccojocar/zxcvbn-go"
)

func TestAPackageIsInitialisedOnce(t *testing.T) {
	Run()
	if zxcvbn.PasswordStrength("password", nil).Score != 0 || adjacency.take() != nil {
		t.Error("the lists are empty, or would be filled again")
	}
}
