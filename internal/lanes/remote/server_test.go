package remote

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/lanes/record"
	"github.com/qualitygate/qualitygate/internal/sys/cachedir"
)

// A peer is the near end of a connection to Serve.
type peer struct {
	messages *json.Encoder
	reply    *json.Decoder
	ended    chan error
}

func newBase(t *testing.T) string {
	base := t.TempDir()
	for _, name := range []string{"TMPDIR", "XDG_CONFIG_HOME", cachedir.Variable, "GOPATH", "GOMODCACHE", "GOCACHE", "GOENV", "GIT_CEILING_DIRECTORIES"} {
		t.Setenv(name, os.Getenv(name)) // which Serve sets
	}
	return base
}

func dial(t *testing.T, first hello) peer {
	in, messages := io.Pipe()
	received, out := io.Pipe()
	p := peer{json.NewEncoder(messages), json.NewDecoder(received), make(chan error, 1)}
	go func() { p.ended <- Serve(t.Context(), in, out) }()
	t.Cleanup(func() { _, _ = messages.Close(), received.Close() })
	testenv.Must(t, p.messages.Encode(first))
	return p
}

func (p peer) hear(t *testing.T) (n reply) {
	testenv.Must(t, p.reply.Decode(&n))
	return n
}

// The peer reads nothing either, as when its machine sleeps.
func TestSilenceEndsARunAndHeartbeatsDoNot(t *testing.T) {
	first := hello{Protocol: protocol, Base: newBase(t), Project: "shop"}
	synctest.Test(t, func(t *testing.T) {
		asleep := dial(t, first)
		for range 100 {
			time.Sleep(heartbeat)
			testenv.Must(t, asleep.messages.Encode(message{}))
		}
		if n := dial(t, first).hear(t); !strings.Contains(n.Error, "the project is held") {
			t.Fatalf("a second run is told %+v", n)
		}
		began := time.Now()
		testenv.Must(t, <-asleep.ended)
		if waited := time.Since(began); waited != 30*time.Second {
			t.Errorf("it ended after %v of silence, want 30s", waited)
		}
	})
	unlock, err := record.Lock{Path: filepath.Join(first.Base, "locks", record.Slug("shop"))}.Take(record.Holder{})
	testenv.Must(t, err)
	unlock()
	if left, _ := os.ReadDir(filepath.Join(first.Base, "tmp")); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}

func TestServerRefusesWhatIsInItsWay(t *testing.T) {
	tree := filepath.Join("trees", record.Slug("shop"))
	for file, want := range map[string]string{"go-build": "go-build", "trees": "trees", tree: "refusing to delete in "} {
		t.Run(filepath.Base(file), func(t *testing.T) {
			base := newBase(t)
			t.Setenv("GOENV", "off")
			path := filepath.Join(base, file)
			testenv.Must(t, os.MkdirAll(filepath.Dir(path), 0o777))
			testenv.Must(t, os.WriteFile(path, nil, 0o666))
			testenv.Must(t, os.WriteFile(path+markSuffix, nil, 0o666))
			p := dial(t, hello{Protocol: protocol, Base: base, Project: "shop"})
			if n := p.hear(t); !strings.Contains(n.Error, want) {
				t.Fatalf("it says %+v, want an error with %q", n, want)
			}
			testenv.Must(t, <-p.ended)
			if got := os.Getenv("GOENV"); got != "off" {
				t.Errorf("the host's GOENV became %q", got)
			}
		})
	}
}

func TestServerUsesNoTreeThatItCannotMark(t *testing.T) {
	base := newBase(t)
	testenv.Must(t, os.MkdirAll(filepath.Join(base, "trees", record.Slug("shop")+markSuffix), 0o777))
	p := dial(t, hello{Protocol: protocol, Base: base, Project: "shop"})
	if n := p.hear(t); !strings.Contains(n.Error, markSuffix) {
		t.Fatalf("it says %+v", n)
	}
	testenv.Must(t, <-p.ended)
}

func TestServerRefusesAnotherProtocol(t *testing.T) {
	if err := <-dial(t, hello{Protocol: protocol + 1, Base: newBase(t)}).ended; err == nil || !strings.Contains(err.Error(), "same version at both ends") {
		t.Errorf("got %v", err)
	}
}
