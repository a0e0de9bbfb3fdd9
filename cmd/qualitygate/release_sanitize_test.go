package main

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
)

// plant fills in a recipe, so that this file holds nothing to find. A "|" is
// dropped, and <a36> is 36 random characters: a for letters and digits, U for
// capitals and digits, l for letters, and x for hexadecimal digits.
func plant(recipe string) string {
	const lower, upper, digits = "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789"
	alphabets := map[byte]string{'a': lower + upper + digits, 'U': upper + digits, 'l': lower + upper, 'x': digits + "abcdef"}
	random := rand.New(rand.NewPCG(7, 7))
	return regexp.MustCompile(`<[aUlx]\d+>`).ReplaceAllStringFunc(strings.ReplaceAll(recipe, "|", ""), func(hole string) string {
		n, _ := strconv.Atoi(hole[2 : len(hole)-1])
		text := make([]byte, n)
		for i := range text {
			text[i] = alphabets[hole[1]][random.IntN(len(alphabets[hole[1]]))]
		}
		return string(text)
	})
}

func plantedJWT(claims string) string {
	return base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"HS256"}`)) + "." + base64.RawURLEncoding.EncodeToString([]byte(claims)) + ".<a43>"
}

const (
	plantedToken = "ghp_<a36>"
	keyHeader    = "-----BEGIN RSA PRIVATE| KEY-----"
)

func sameFindings(t *testing.T, got []string, want ...string) {
	t.Helper()
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
		t.Errorf("findings (-want +got):\n%s", diff)
	}
}

func TestSanitizeFindsEachKindOnce(t *testing.T) {
	t.Parallel()
	files, secrets, all := map[string]string{}, []string{}, []string{}
	for kind, recipes := range map[string][]string{
		"credential": {
			"AKIA<U16>", plantedToken, "github_pat_<a22>_<a59>", "glpat-<a20>", "xoxb-4817|2-<a24>", "https://hooks.slack.com/services/T<U8>/B<U8>/<a24>",
			"sk_live_<a24>", "AIza<a35>", "GOCSPX-<a28>", "sk-ant-api03-<a90>", "sk-proj-<a60>", "sk-<a48>", "npm_<a36>", "pypi-AgE<a70>",
			"dckr_pat_<a27>", "hf_<l34>", "dop_v1_<x64>", "SG.<a22>.<a43>", "hvs.<a24>", "AccountKey=<a86>==", plantedJWT(`{"sub":"billing"}`),
			"postgres:/|/shop:winter-garden@db.shop.io/shop", "redis://:|<a20>@cache", "Authorization: Bearer <a30>",
			`dbPassword := "<a16>"`, "API_KEY=<x32>\rNEXT=1", `{"client_secret": "<a24>"}`, "aws_secret_access_key = <a40>", `token: "` + plantedToken + `"`,
			`"first\n` + plantedToken + `"`, "?q=%20" + plantedToken, "PAGERDUTY_API_KEY=<a20>", "NEXTAUTH_SECRET=<a32>", `latestToken = "<a30>"`,
			`secret = "<l40>"`, "ftp:/|/ci:winter-garden@files-1.shop.io", "API_KEY=apikey=<a30>", "AIza<a25>-" + plantedToken,
		},
		"private-key": {
			keyHeader + "\n<a64>\n", `"` + keyHeader + `\n<a64>\n"`, keyHeader + "\r\nProc-Type: 4,ENCRYPTED\r\n\r\n<a64>",
			"-----BEGIN PGP PRIVATE| KEY BLOCK-----\n\n<a64>", "Private-Lines: 4\n<a64>", "AGE-SECRET-KEY-1<U58>",
		},
		"address": {"10.|20.3.4", "Example: ```a``` 10.|20.3.4", "Run: ```ssh 10.|20.3.4```", "http://172.|31.9.2:80/", "at 192.|168.7.21.", "100.|101.5.6", "[fd7a|:115c:a1e0::5]:80"},
		"path":    {"/home|/mlopez/src", "file:///Users|/mlopez/x", `C:\Users|\mlopez\go`, `"C:\\Users|\\mlopez"`, "/mnt/c/Users|/mlopez/", "HOME=/home|/zoë"},
	} {
		for i, recipe := range recipes {
			name := fmt.Sprintf("%s %d é.txt", kind, i)
			files[name], all = "first line\n"+plant(recipe)+"\n", append(all, name+":2 "+kind)
			if kind == "credential" || kind == "private-key" {
				secrets = append(secrets, name+":2 "+kind)
			}
		}
	}
	p := newReleaseProject(t, files)
	sameFindings(t, p.findings(1, "--only", "sanitize"), all...)
	sameFindings(t, p.findings(1, "--only", "credentials"), secrets...)
	sameFindings(t, p.findings(1, "--only", "sanitize", "--skip", "credentials"),
		slices.DeleteFunc(all, func(f string) bool { return slices.Contains(secrets, f) })...)
}

func TestSanitizePassesLookAlikes(t *testing.T) {
	t.Parallel()
	lines := []string{
		"AKIA<U9>EXAMPLE", "ghp_" + strings.Repeat("x", 36), "task-<a48>", plantedJWT(`{"name":"John Doe"}`),
		"postgres://user:password@db.shop.io", "https://ci:${TOKEN}@git.shop.io", "amqp://guest:rabbit@localhost", "http://host:8080/a@b",
		`password = "correct-horse-battery"`, `token = "${GITHUB_TOKEN}"`, `secret: "YOUR_KEY_<a12>"`, "token = base64EncodedValue", "IOC_TOKEN = 0x8a7c69b4", `testToken = "<a30>"`,
		`tokenURL = "https://a1.b2.c3/d4e5"`, "Bearer authentication-is-required",
		keyHeader + "\n...\n-----END", keyHeader + "\n<a50>...", `const header = "` + keyHeader + `"`, "-----BEGIN CERTIFICATE-----\n<a64>",
		"192.0.2.7 198.51.100.7 203.0.113.7 2001:db8::1 127.0.0.1 172.32.0.9 100.20.3.4", "10.0.0.0/8 192.168.1.1 fd00::1 fd12:3456:789a::1",
		"v10.|2.3.4 1.10.|2.3.4 10.|2.3.4.5 10.|2.3.400 10.|2.3.4rc", `version = "10.|2.3.4"`, "e.g. 10.|2.3.4", "Section 10.|2.3.4", "aa:fd12|:aa::1",
		"/home/user/go /home/runner/work /Users/you/ /home/$USER /home/<name> https://shop.io/home|/mlopez/ ./home|/mlopez /home/main.html",
		"/home/x /home/yourname /home/example", "9" + plantedToken, "x" + plantedJWT(`{"sub":"billing"}`), "192.168.7.255 § 10.|2.3.4 fd7a:a:b fd00:0::1 xfd7a|:115c::5",
		keyHeader + "\n" + strings.Repeat("A1", 32), keyHeader + "\n<x64>", keyHeader + "\n<l64>", "redis://:$<a20>@cache", `token = "<a20>..."`,
		"postgres://shop:winter-garden@db.example.com", `token = "secret<a20>"`, `token = "https://a1.b2.c3/d4e5"`, `token = "version1release2candidate3build"`,
		`nextPageToken = "<a30>"`, "CI_TEST_DB_PASSWORD=<a20>", `oldFakeToken = "<a30>"`, `token = "THEQUICKBROWNFOXJUMPSoVERtHElAZYdOGAGAINANDAGAIN"`,
	}
	p := newReleaseProject(t, map[string]string{
		"notes.txt":      plant(strings.Join(lines, "\n")),
		"a_test.go":      plant("10.|20.3.4"),
		"testdata/hosts": plant("10.|20.3.4"),
		"vector_test.go": plant(`sharedSecret := "<x64>"`),
		"test_hosts.py":  plant("10.|20.3.4"),
		"vendor/a/a.go":  plant(`token = "<a30>" // 10.|20.3.4`),
		"tool.bin":       plant("\x00token=<a30>\n"),
		"one.txt":        plant("x" + plantedToken),
		"two.txt":        plant("xy" + plantedToken),
		"README.md":      plant("For example:\n```\n10.|20.3.4\n```\nExamples:\r\n\r\n```json\r\n10.|21.3.4\r\n```"),
		"logo.svg":       plant("M 10.|2.3.4"),
		"mock_test.go":   plant(`token = "<a30>"`),
	})
	p.write("untracked.env", plant(plantedToken))
	sameFindings(t, p.findings(0, "--only", "sanitize"))
}

func utf16(t *testing.T, order unicode.Endianness, mark unicode.BOMPolicy, text string) string {
	t.Helper()
	encoded, err := unicode.UTF16(order, mark).NewEncoder().String(text)
	testenv.Must(t, err)
	return encoded
}

func TestSecretPatternsWorkHoweverTheyAreSaved(t *testing.T) {
	t.Parallel()
	terms := filepath.Join(t.TempDir(), "secret terms")
	p := newReleaseProject(t, map[string]string{
		"notes.txt": "for bluefinch\n", ".qualitygate.yaml": fmt.Sprintf("release: {sanitize: {forbidden-file: %q}}", terms),
	})
	const text = "# customers\r\n\r\n bluefinch \r\n"
	for saved, status := range map[string]int{
		text: 1, utf16(t, unicode.LittleEndian, unicode.UseBOM, text): 1,
		utf16(t, unicode.LittleEndian, unicode.IgnoreBOM, text): 2, strings.ReplaceAll(text, "\n", ""): 2, "caf\xe9\n": 2,
	} {
		testenv.Must(t, os.WriteFile(terms, []byte(saved), 0o666))
		stdout, stderr := p.release(status, "--only", "sanitize")
		p.says(stdout+stderr, map[int]string{1: "on line 3 of", 2: "UTF-8"}[status])
	}
}

func TestAFileWithTooManyMatchesIsRefused(t *testing.T) {
	t.Parallel()
	p := newReleaseProject(t, map[string]string{"hosts": strings.Repeat(plant("10.|2.3.4\n"), 250_000)})
	_, stderr := p.release(2, "--only", "sanitize", "--format", "checkstyle")
	p.says(stderr, "hosts: sanitize: cannot search it: it has more than 100000 matches")
}

func TestSanitizeReadsAnyFile(t *testing.T) {
	t.Parallel()
	token := plant(plantedToken)
	// Lines of 41 bytes put a token across every edge at which a file could be cut.
	const many = 30_000
	p := newReleaseProject(t, map[string]string{
		"huge.txt":     strings.Repeat(token+"\n", many),
		"one-line.txt": strings.Repeat("x", 5<<20) + " " + token,
		"utf16.txt":    utf16(t, unicode.LittleEndian, unicode.UseBOM, "a\r\n"+token),
		"utf16be.txt":  utf16(t, unicode.BigEndian, unicode.UseBOM, token),
		"db_test.go":   plant(`password = "<a30>"`),
		"bom.txt":      "\uFEFF" + token,
		"tool.bin":     plant("\x00\x01 10.|20.3.4 " + plantedToken + "\x00"),
		"testdata/key": plant(keyHeader + "\n<a64>"),
		"deleted.txt":  token,
		"sparse.txt":   token,
		"empty.txt":    "",
	})
	outside := filepath.Join(t.TempDir(), "outside")
	for _, err := range []error{
		os.WriteFile(outside, []byte(token), 0o666), os.Symlink(outside, filepath.Join(p.dir, "out")),
		os.Symlink(plant("/home|/mlopez/notes"), filepath.Join(p.dir, "personal")),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	p.git("add", "-A")
	p.git("update-index", "--skip-worktree", "sparse.txt")
	p.git("update-index", "--add", "--cacheinfo", "160000,"+strings.Repeat("1", 40)+",third party")
	p.write("third party/secret.txt", token)
	for _, name := range []string{"deleted.txt", "sparse.txt"} {
		if err := os.Remove(filepath.Join(p.dir, name)); err != nil {
			t.Fatal(err)
		}
	}
	stdout, stderr := p.release(1, "--only", "sanitize")
	want := []string{"bom.txt:1:1", "db_test.go:1:1", "utf16be.txt:1:1"}
	for line := range many {
		want = append(want, fmt.Sprintf("huge.txt:%d:1", line+1))
	}
	want = append(want, fmt.Sprintf("one-line.txt:1:%d", 5<<20+2), "personal:1:1", "sparse.txt:1:1", "testdata/key:1:1", "tool.bin", "utf16.txt:2:1")
	var got []string
	for line := range strings.Lines(stdout) {
		place, _, _ := strings.Cut(line, ": ")
		got = append(got, place)
	}
	sameFindings(t, got, want...)
	p.says(stderr, "the submodule third party is not searched")
}

func TestSanitizeGroupsTheHostsOfANetwork(t *testing.T) {
	t.Parallel()
	p := newReleaseProject(t, map[string]string{"hosts": plant("10.|20.3.4\n10.|20.9.9\n10.|21.3.4\n")})
	sameFindings(t, p.findings(1, "--only", "sanitize"), "hosts:1 address", "hosts:3 address")
	stdout, _ := p.release(1, "--only", "sanitize")
	p.says(stdout, plant("\thosts:2:1: also 10.|20.9.9"))

	p.write(".qualitygate.yaml", `release: {sanitize: {allow: ['^10\.2[01]\.']}}`)
	_, stderr := p.release(0, "--only", "sanitize")
	p.says(stderr, "(3 findings allowed)")
}

// Every other check quotes the user's text, and so could give a secret away.
func TestNoFormatShowsASecret(t *testing.T) {
	t.Parallel()
	token, term := plant(plantedToken), "bluefinch"
	p := newReleaseProject(t, map[string]string{
		"go.mod":            "module example.com/m\n\ngo 1.26\n",
		"m.go":              "// Package m has [Nothing] " + token + "\npackage m\n\nvar _ int = \"" + token + "\"\n",
		"README.md":         token + "\n[a](gone.md)\n[b](" + token + ".md) [c](#" + term + ")\n" + term + "\n",
		term + "/notes.md":  "[d](gone.md)\n",
		"key.pem":           plant(keyHeader + "\n<a64>\n"),
		".qualitygate.yaml": "release: {sanitize: {forbidden-env: TERMS}}\n",
	})
	p.git("commit", "-qm", "first")
	p.env = append(p.env, "TERMS="+term)
	help, _ := p.release(0, "--help")
	formats := strings.Split(regexp.MustCompile(`without a file: ([\w, -]+)`).FindStringSubmatch(help)[1], ", ")
	for _, only := range []string{"sanitize,docs", "docs"} {
		for _, format := range formats {
			stdout, stderr := p.release(1, "--only", only, "--format", strings.TrimSpace(format))
			p.says(stdout, "README.md")
			for _, secret := range []string{token[4:12], token[len(token)-8:], term, plant("<a64>")[40:50]} {
				if strings.Contains(stdout+stderr, secret) {
					t.Errorf("--only %s --format %s shows %q", only, format, secret)
				}
			}
		}
	}
}

func TestAKeyInACommandsOutputIsMasked(t *testing.T) {
	t.Parallel()
	key := plant(keyHeader + "\n<a64>\n<a64>\n-----END RSA PRIVATE KEY-----\n")
	p := newReleaseProject(t, map[string]string{
		"go.mod": libraryMod, "lib.go": "package lib\n", "key.pem": key,
		".qualitygate.yaml": `release: {downstream: {discover: 'echo "$(<key.pem)" >&2; exit 1'}}`,
	})
	_, stderr := p.release(2, "--only", "downstream")
	p.says(stderr, "PRIVATE KEY-----\n\t****\n\t****\n\t****-----END")
}

// The static gate quotes code in its remedies, and whole lines in its HTML report.
func TestTheStaticGateShowsNoSecret(t *testing.T) {
	t.Parallel()
	token, key := plant(plantedToken), plant("<a128>")
	p := newReleaseProject(t, map[string]string{
		"go.mod": libraryMod, ".qualitygate.yaml": "release: {sanitize: {forbidden-env: TERMS}}\n",
		"lib.go": "package lib\n\nvar Key = `" + plant(keyHeader) + "\n" + key[:64] + "\n" + key[64:] + "\n-----END`\n" +
			"func Bluefinch(s string) {\n\tfor {\n\t\tif s == \"" + token + "\" {\n\t\t}\n\t}\n}\n",
	})
	p.env = append(p.env, "TERMS=(?i)bluefinch\n"+token[10:20])
	for _, format := range []string{"html", "text", "markdown"} {
		stdout, stderr := p.gate(1, "--only", "doccover,complexity", "--max-cognitive", "1", "--format", format)
		for _, secret := range []string{token[4:10], token[30:], key[:8], key[100:], "luefinch"} {
			if strings.Contains(stdout+stderr, secret) {
				t.Errorf("--format %s shows %q", format, secret)
			}
		}
		if format == "html" {
			p.says(stdout, "<th>9<td>\t\t<b>if</b> s == <q>&#34;ghp_****&#34;</q>")
		}
	}
}
