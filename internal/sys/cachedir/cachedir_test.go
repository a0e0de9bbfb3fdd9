package cachedir_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/sys/cachedir"
)

func TestByDefaultTheCacheIsInTheUsersCacheDirectory(t *testing.T) {
	t.Setenv(cachedir.Variable, "")
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LOCALAPPDATA"} {
		t.Setenv(name, t.TempDir())
	}
	user, err := os.UserCacheDir()
	testenv.Must(t, err)
	if got, err := cachedir.Root(); got != filepath.Join(user, "qualitygate") || err != nil {
		t.Errorf("got %s, %v; the user's is %s", got, err, user)
	}
}
