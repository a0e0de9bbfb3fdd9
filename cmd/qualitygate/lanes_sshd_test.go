//go:build unix

package main

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"github.com/qualitygate/qualitygate/internal/testenv"
)

// An sshServer is the real sshd on a free loopback port, with keys, a config and
// a home that are thrown away. It is started for each connection, as inetd
// would, so that the test has the connection and can cut it.
type sshServer struct {
	// home is the HOME of its sessions, and config that of a client.
	home, config string
	listener     *net.TCPListener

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
	for name, text := range map[string]string{
		"known_hosts": "box " + string(hostKey),
		"ssh config": fmt.Sprintf("HostName 127.0.0.1\nPort %d\nHostKeyAlias box\nUserKnownHostsFile %[2]s/known_hosts\nGlobalKnownHostsFile /dev/null\n"+
			"IdentityFile %[2]s/user\nIdentitiesOnly yes\nIdentityAgent none\nKexAlgorithms curve25519-sha256\n", s.listener.Addr().(*net.TCPAddr).Port, dir),
		"sshd_config": fmt.Sprintf("HostKey %[1]s/host\nAuthorizedKeysFile %[1]s/user.pub\nStrictModes no\nPasswordAuthentication no\nPermitUserRC no\n"+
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
			s.mu.Unlock()
			serving.Go(func() {
				defer conn.Close()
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

// project makes a project whose --remote goes to this server, whatever its name.
func (s *sshServer) project(t *testing.T, config string) *laneProject {
	t.Helper()
	p := newLaneProject(t, config)
	p.env = append(p.env, "QUALITYGATE_SSH=ssh -F '"+s.config+"'")
	return p
}
