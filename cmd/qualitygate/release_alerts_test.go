package main

import (
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/sys/scratch"
)

// A githubReply is one page of a list, or an error.
type githubReply struct {
	status int
	body   string
}

func githubPage(items ...string) githubReply {
	return githubReply{http.StatusOK, "[" + strings.Join(items, ",") + "]"}
}

func githubError(status int, message string) githubReply {
	return githubReply{status, fmt.Sprintf(`{"message":%q,"documentation_url":"https://docs.github.com/rest","status":"%d"}`, message, status)}
}

// githubProject is a clone of acme/shop, whose GitHub is on loopback and gives
// these pages for each list. A list that is not named is empty.
func githubProject(t *testing.T, lists map[string][]githubReply) *releaseProject {
	t.Helper()
	testenv.Need(t, t.Name(), "gh")
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		t.Skip("gh cannot be told to trust the server's certificate here")
	}
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		list, ok := strings.CutPrefix(r.URL.Path, "/api/v3/repos/acme/shop/")
		known := []string{"dependabot/alerts", "secret-scanning/alerts", "code-scanning/alerts", "issues"}
		if !ok || !slices.Contains(known, list) || r.Method != http.MethodGet || r.FormValue("state") != "open" {
			t.Errorf("unexpected request %s %s", r.Method, r.URL)
		}
		// Dependabot's pages go by a cursor, so only the Link header leads to the next.
		reply, cursor := githubPage(), r.FormValue("after")
		if pages := lists[list]; pages != nil {
			reply = pages[len(cursor)]
			if len(cursor)+1 < len(pages) {
				w.Header().Set("Link", fmt.Sprintf(`<https://%s%s?state=open&per_page=100&after=%sx>; rel="next"`, r.Host, r.URL.Path, cursor))
			}
		}
		w.Header().Set("Content-Type", "application/json; charset=utf-8")
		w.WriteHeader(reply.status)
		fmt.Fprint(w, reply.body)
	}))
	t.Cleanup(server.Close)
	home := t.TempDir()
	certificate := filepath.Join(home, "server.pem")
	if err := os.WriteFile(certificate, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	host := server.Listener.Addr().String()
	p := newReleaseProject(t, map[string]string{"go.mod": "module example.com/shop\n", ".qualitygate.yaml": "release: {alerts: {enabled: true}}\n"})
	p.env = append(p.env, "GH_HOST="+host, "GH_REPO="+host+"/acme/shop", "SSL_CERT_FILE="+certificate, "HOME="+home, "GH_CONFIG_DIR="+home,
		"XDG_STATE_HOME="+home, "GH_ENTERPRISE_TOKEN=none", "GITHUB_ENTERPRISE_TOKEN=", "GH_TOKEN=", "GITHUB_TOKEN=",
		"GH_NO_UPDATE_NOTIFIER=1", "GH_TELEMETRY=false", "DO_NOT_TRACK=1")
	return p
}

func dependabotAlert(number int) string {
	return fmt.Sprintf(`{"number":%d,"state":"open","html_url":"https://github.example/acme/shop/security/dependabot/%[1]d",
		"dependency":{"package":{"ecosystem":"go","name":"example.com/dep"},"manifest_path":"tool/go.mod","scope":"runtime"},
		"security_advisory":{"ghsa_id":"GHSA-2222-3333-4444","cve_id":null,"summary":"Parse loops","severity":"high"},"dismissed_at":null}`, number)
}

func TestAlertsFailOverAllPages(t *testing.T) {
	t.Parallel()
	secret := plant("<a30>")
	p := githubProject(t, map[string][]githubReply{
		"dependabot/alerts": {githubPage(dependabotAlert(3), dependabotAlert(2)), githubPage(dependabotAlert(1))},
		"secret-scanning/alerts": {githubPage(`{"number":7,"state":"open","resolution":null,"secret_type":"shop_key",
			"secret_type_display_name":"Shop Key","secret":"`+secret+`","first_location_detected":null}`,
			`{"number":8,"state":"open","secret_type":"shop_key","first_location_detected":{"path":"../wiki/Home.md","start_line":2}}`)},
		"code-scanning/alerts": {githubPage(`{"number":9,"state":"open","tool":{"name":"CodeQL","guid":null},
			"rule":{"id":"go/sql-injection","severity":"error","security_severity_level":null,"description":"Query built from input"},
			"most_recent_instance":{"ref":"refs/heads/main","message":{"text":"Here."},"location":{"path":"db.go","start_line":12,"end_line":12}}}`)},
	})
	p.env = append(p.env, "GH_DEBUG=api", "GH_FORCE_TTY=1", "CLICOLOR_FORCE=1")
	sameFindings(t, p.findings(1, "--only", "alerts"),
		"tool/go.mod:0 dependabot", "tool/go.mod:0 dependabot", "tool/go.mod:0 dependabot",
		"go.mod:0 secret-scanning", "go.mod:0 secret-scanning", "db.go:12 code-scanning")
	stdout, stderr := p.release(1, "--only", "alerts", "--json")
	p.says(stdout, "dependabot alert #1 is open: high, in example.com/dep: Parse loops", "#7 is open: Shop Key", "#9 is open: error: Query built from input")
	if strings.Contains(stdout+stderr, secret) {
		t.Error("the output has the alert's secret")
	}
}

func TestOpenIssuesAreListedAndDoNotFail(t *testing.T) {
	t.Parallel()
	p := githubProject(t, map[string][]githubReply{"issues": {
		githubPage(`{"number":5,"state":"open","title":"Totals are off"}`),
		githubPage(`{"number":4,"state":"open","title":"Round totals","pull_request":{"url":"https://github.example/pulls/4"}}`),
	}})
	stdout, stderr := p.release(0, "--skip", "pack,audit,contract", "--json")
	p.says(stderr, "1 open issue\n\t#5 Totals are off", "1 open pull request\n\t#4 Round totals")
	p.says(gjson.Get(stdout, "alerts.pullRequests.0.title").String(), "Round totals")
}

func TestAScannerThatIsOffIsNotClean(t *testing.T) {
	t.Parallel()
	p := githubProject(t, map[string][]githubReply{
		"code-scanning/alerts":   {githubError(http.StatusNotFound, "no analysis found")},
		"secret-scanning/alerts": {githubError(http.StatusNotFound, "Secret scanning is disabled on this repository.")},
		"issues":                 {githubError(http.StatusForbidden, "Resource not accessible by integration")},
	})
	_, stderr := p.release(2, "--only", "alerts")
	p.says(stderr, "code-scanning is not set up", "secret-scanning is not set up", "alerts      could not run")

	p.write(".qualitygate.yaml", "release: {alerts: {repo: acme/shop, kinds: [dependabot]}}\n")
	_, stderr = p.release(0, "--only", "alerts")
	p.says(stderr, "warning: cannot list the open issues")
}

func TestAlertsThatCannotBeReadHaveNotPassed(t *testing.T) {
	t.Parallel()
	p := githubProject(t, map[string][]githubReply{
		"dependabot/alerts":      {githubPage(dependabotAlert(2)), githubError(http.StatusServiceUnavailable, "Service unavailable")},
		"secret-scanning/alerts": {{http.StatusOK, "<html>Sign in to this network</html>"}},
		"code-scanning/alerts":   {githubError(http.StatusUnauthorized, "Bad credentials")},
	})
	p.write(".qualitygate.yaml", "release: {alerts: {kinds: }}\n")
	_, stderr := p.release(2, "--only", "alerts")
	p.says(stderr, "cannot read the dependabot alerts", "HTTP 503", "cannot read the secret-scanning alerts", "Bad credentials")

	p = githubProject(t, map[string][]githubReply{
		"dependabot/alerts":      {{http.StatusOK, "null"}},
		"secret-scanning/alerts": {{http.StatusNoContent, ""}},
	})
	_, stderr = p.release(2, "--only", "alerts")
	p.says(stderr, "dependabot alerts: the reply is not a JSON list", "secret-scanning alerts: the reply is not a JSON list")
}

func TestAlertsNeedGhAndASoundConfig(t *testing.T) {
	t.Parallel()
	p := newReleaseProject(t, map[string]string{"go.mod": "module example.com/shop\n"})
	git, err := exec.LookPath("git")
	bin := t.TempDir()
	if err != nil || os.Symlink(git, filepath.Join(bin, filepath.Base(git))) != nil {
		t.Fatal("cannot make a PATH with only git")
	}
	p.env = append(p.env, "PATH="+bin)
	_, stderr := p.release(2, "--only", "alerts")
	p.says(stderr, "gh is not installed")
	for config, message := range map[string]string{"repo: acme/shop/issues": "is not OWNER/NAME", "repo: acme/..": "is not OWNER/NAME", "kinds: []": "kinds is empty"} {
		p.write(".qualitygate.yaml", "release: {alerts: {"+config+"}}\n")
		_, stderr = p.release(2, "--only", "alerts")
		p.says(stderr, message)
	}
}

// gh sends every request to a socket here, whichever host it is for.
func TestAlertsComeFromTheHostOfTheRemote(t *testing.T) {
	t.Parallel()
	testenv.Need(t, t.Name(), "gh")
	home, err := scratch.New() // the path of a socket must be short
	testenv.Must(t, err)
	defer home.Close()
	socket := filepath.Join(home.Path, "socket")
	listener, err := net.Listen("unix", socket)
	testenv.Must(t, err)

	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		reply := githubPage()
		if r.Host == "code.test" && strings.HasSuffix(r.URL.Path, "/shop/dependabot/alerts") {
			reply = githubPage(dependabotAlert(1))
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, reply.body)
	}))
	server.Listener.Close()
	server.Listener = listener
	server.Start()
	defer server.Close()

	testenv.Must(t, os.WriteFile(filepath.Join(home.Path, "config.yml"), []byte("http_unix_socket: "+socket+"\n"), 0o600))
	logins := func(hosts ...string) {
		text := strings.Join(hosts, ": {user: test, oauth_token: none}\n") + ": {user: test, oauth_token: none}\n"
		testenv.Must(t, os.WriteFile(filepath.Join(home.Path, "hosts.yml"), []byte(text), 0o600))
	}
	p := newReleaseProject(t, map[string]string{"go.mod": "module example.com/shop\n"})
	p.env = append(p.env, "HOME="+home.Path, "GH_CONFIG_DIR="+home.Path, "XDG_STATE_HOME="+home.Path, "GH_HOST=", "GH_REPO=",
		"GH_TOKEN=", "GITHUB_TOKEN=", "GH_ENTERPRISE_TOKEN=", "GITHUB_ENTERPRISE_TOKEN=", "GH_TELEMETRY=false", "DO_NOT_TRACK=1")

	// Without a remote, the config must name the repository, and gh's only login is its host.
	logins("code.test")
	_, stderr := p.release(2, "--only", "alerts")
	p.says(stderr, "cannot tell which repository to ask about")
	p.write(".qualitygate.yaml", "release: {alerts: {repo: upstream/shop}}\n")
	sameFindings(t, p.findings(1, "--only", "alerts"), "tool/go.mod:0 dependabot")

	logins("other.test", "code.test")
	p.git("remote", "add", "origin", "https://code.test/acme/shop.git")
	sameFindings(t, p.findings(1, "--only", "alerts"), "tool/go.mod:0 dependabot")
	p.write(".qualitygate.yaml", "version: 1\n")
	sameFindings(t, p.findings(1, "--only", "alerts"), "tool/go.mod:0 dependabot")

	// A gh that fails for another reason does not fall back on another host.
	p.write(".qualitygate.yaml", "release: {alerts: {repo: upstream/shop}}\n")
	testenv.Must(t, os.WriteFile(filepath.Join(home.Path, "hosts.yml"), []byte("- [broken"), 0o600))
	_, stderr = p.release(2, "--only", "alerts")
	p.says(stderr, "cannot tell which repository to ask about")
}
