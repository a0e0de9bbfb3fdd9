//go:build unix

package main

import (
	"cmp"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
)

// An sshServer is the real sshd on a free loopback port, with keys, a config and
// a home that are thrown away. It is started for each connection, as inetd
// would, so that the test has the connection and can cut it.
type sshServer struct {
	// home is the HOME of its sessions, and config that of a client.
	home, config string
	// keys is the file of authorized keys, and key the one in it.
	keys, key string
	listener  *net.TCPListener
	// mute makes it accept connections and say nothing.
	mute atomic.Bool

	mu          sync.Mutex
	connections []*net.TCPConn
}

func startSSHServer(t *testing.T) *sshServer {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	sshd, err := exec.LookPath("sshd")
	if err != nil {
		sshd = "/usr/sbin/sshd" // which is not in every user's PATH
	}
	for _, program := range []string{sshd, "ssh", "ssh-keygen", "rsync"} {
		testenv.Need(t, t.Name(), program)
	}
	if os.Geteuid() == 0 && runtime.GOOS == "linux" {
		// Root's sshd confines itself to this empty directory, which no option moves.
		// The service makes it when it starts, and in a container it never has.
		must(os.MkdirAll("/run/sshd", 0o755))
	}
	dir := t.TempDir()
	s := &sshServer{home: t.TempDir(), config: filepath.Join(dir, "ssh config")}
	for _, key := range []string{"host", "user"} {
		must(exec.CommandContext(t.Context(), "ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", filepath.Join(dir, key)).Run())
	}
	s.listener, err = net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	must(err)
	hostKey, err := os.ReadFile(filepath.Join(dir, "host.pub"))
	must(err)
	userKey, err := os.ReadFile(filepath.Join(dir, "user.pub"))
	must(err)
	s.keys, s.key = filepath.Join(dir, "authorized_keys"), string(userKey)
	for name, text := range map[string]string{
		"authorized_keys": s.key,
		"known_hosts":     "box " + string(hostKey),
		"ssh config": fmt.Sprintf("HostName 127.0.0.1\nPort %d\nHostKeyAlias box\nUserKnownHostsFile %[2]s/known_hosts\nGlobalKnownHostsFile /dev/null\n"+
			"IdentityFile %[2]s/user\nIdentitiesOnly yes\nIdentityAgent none\nKexAlgorithms curve25519-sha256\n", s.listener.Addr().(*net.TCPAddr).Port, dir),
		"sshd_config": fmt.Sprintf("HostKey %[1]s/host\nAuthorizedKeysFile %[1]s/authorized_keys\nStrictModes no\nPasswordAuthentication no\nPermitUserRC no\n"+
			"SetEnv HOME=%s \"PATH=%s\" GOCOVERDIR=%s\n", dir, s.home, os.Getenv("PATH"), cmp.Or(os.Getenv("GOCOVERDIR"), dir)),
	} {
		must(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	args := []string{"-f", filepath.Join(dir, "sshd_config"), "-E", filepath.Join(dir, "log")}
	if out, err := exec.CommandContext(t.Context(), sshd, append(args[:2:2], "-t")...).CombinedOutput(); err != nil {
		t.Fatalf("sshd cannot start: %v\n%s", err, out)
	}

	var serving sync.WaitGroup
	serving.Go(func() {
		for {
			conn, err := s.listener.AcceptTCP()
			if err != nil {
				return
			}
			s.mu.Lock()
			s.connections = append(s.connections, conn)
			mute := s.mute.Load()
			s.mu.Unlock()
			serving.Go(func() {
				defer conn.Close()
				if mute {
					_, _ = io.Copy(io.Discard, conn)
					return
				}
				socket, _ := conn.File()
				defer socket.Close()
				server := exec.Command(sshd, append(args[:4:4], "-i")...)
				server.Stdin, server.Stdout = socket, socket
				_ = server.Run() // the client tells
			})
		}
	})
	t.Cleanup(func() {
		s.listener.Close()
		s.cut()
		serving.Wait()
	})
	return s
}

// cut breaks every connection, without a word from either side.
func (s *sshServer) cut() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, conn := range s.connections {
		_, _ = conn.CloseRead(), conn.CloseWrite()
	}
}

// calls counts the connections so far.
func (s *sshServer) calls() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.connections)
}

// atLogin has each session run shell text first, until the test ends.
func (s *sshServer) atLogin(p *laneProject, text string) {
	p.write(s.keys, `command="`+text+`; eval \"$SSH_ORIGINAL_COMMAND\"" `+s.key)
	p.Cleanup(func() { p.write(s.keys, s.key) })
}

// project makes a project whose --remote goes to this server, whatever its name.
func (s *sshServer) project(t *testing.T, config string) *laneProject {
	t.Helper()
	p := newLaneProject(t, config)
	// The first value of an option counts, so a busy machine does not pass for a dead one.
	p.env = append(p.env, "QUALITYGATE_SSH=ssh -F '"+s.config+"' -oConnectTimeout=600 -oServerAliveInterval=600")
	return p
}
