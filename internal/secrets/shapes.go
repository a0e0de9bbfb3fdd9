package secrets

import (
	"regexp"
	"strings"
	"sync"
)

// The kinds of match.
const (
	Credential = "credential"
	PrivateKey = "private-key"
	Address    = "address"
	HomePath   = "path"
	Forbidden  = "forbidden"
)

// A shape is one kind of text that must not be published.
type shape struct {
	kind, name string
	// starts are the ways in which it begins, of three bytes or more, in any case.
	starts []string
	// pattern matches from there. Its first group that matched, or else all of
	// it, is the value.
	pattern func() *regexp.Regexp
	// real tells a value from a placeholder or a look-alike, given the text around it.
	real func(before []byte, value string, after []byte) bool
	// guess marks a shape that only context suggests, which random bytes could have too.
	guess bool
	// closing ends a key, of which the value is only the first line.
	closing string
}

// compiled waits with the work, since most shapes never begin in a project.
func compiled(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:` + pattern + `)`) })
}

// token is a credential that its issuer marks with a prefix.
func token(name, starts, pattern string) shape {
	return shape{kind: Credential, name: name, starts: strings.Fields(starts), pattern: compiled(pattern), real: realToken}
}

// assigned matches what follows a name that is given a value: a quoted one, or a
// bare one that ends its line.
const assigned = `["']?(?:[ \t]+string)?[ \t]*(?::=|=>|[:=])[ \t]*` +
	`(?:["'` + "`" + `]([^\s"'` + "`" + `]{10,200})["'` + "`" + `]|([\w+/=~!@#%^-]{10,200})[ \t]*(?:\r|$|[ \t]#))`

// Where shapes overlap, the one that begins first is reported, and a guess gives way.
var shapes = []shape{
	{kind: PrivateKey, name: "private key", starts: []string{"-----BEGIN "}, real: realKey, closing: "-----END",
		pattern: compiled(`-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:-?[^-]){0,300}?([A-Za-z0-9+/]{40,})`)},
	{kind: PrivateKey, name: "PuTTY private key", starts: []string{"Private-Lines:"}, real: realKey, closing: "Private-MAC",
		pattern: compiled(`Private-Lines: \d+\s+([A-Za-z0-9+/]{40,})`)},
	{kind: PrivateKey, name: "age private key", starts: []string{"AGE-SECRET-KEY-"}, real: realKey,
		pattern: compiled(`AGE-SECRET-KEY-(1[0-9A-Z]{58})`)},
	token("AWS access key", "AKIA ASIA", `A[KS]IA([A-Z0-9]{16})\b`),
	token("GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", `gh[pousr]_([A-Za-z0-9]{36,})|github_pat_(\w{60,})`),
	token("GitLab token", "glpat- glrt- gldt- glptt-", `gl[a-z]+-([\w-]{20,})`),
	token("Slack token", "xox xapp-", `(?:xox[abeprs]|xapp)-(\d+-[A-Za-z0-9-]{16,})`),
	token("Slack webhook", "hooks.slack.com/", `hooks\.slack\.com/services/T\w+/B\w+/(\w{20,})`),
	token("Stripe key", "sk_live_ rk_live_", `[sr]k_live_([A-Za-z0-9]{20,})`),
	token("Google API key", "AIza", `AIza([\w-]{35})`),
	token("Google OAuth secret", "GOCSPX-", `GOCSPX-([\w-]{28})`),
	token("Anthropic key", "sk-ant-", `sk-ant-[a-z]+\d\d-([\w-]{40,})`),
	token("OpenAI key", "sk-", `sk-(?:proj|svcacct|admin)-([\w-]{40,})|sk-([A-Za-z0-9]{48})\b`),
	token("npm token", "npm_", `npm_([A-Za-z0-9]{36})\b`),
	token("PyPI token", "pypi-AgE", `pypi-AgE([\w-]{50,})`),
	token("Docker Hub token", "dckr_pat_", `dckr_pat_([\w-]{27,})`),
	token("Hugging Face token", "hf_", `hf_([A-Za-z]{34})\b`),
	token("DigitalOcean token", "dop_v1_", `dop_v1_([0-9a-f]{64})`),
	token("SendGrid key", "SG.", `SG\.([\w-]{22}\.[\w-]{43})`),
	token("Vault token", "hvs.", `hvs\.([\w-]{24,})`),
	token("Azure storage key", "AccountKey=", `AccountKey=([A-Za-z0-9+/]{86})==`),
	{kind: Credential, name: "JSON web token", starts: []string{"eyJ"}, real: realJWT,
		pattern: compiled(`eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{40,}`)},
	{kind: Credential, name: "password in a URL", starts: []string{"://"}, real: realURLPassword, guess: true,
		pattern: compiled(`://[\w.%+-]*:([^\s/@"'` + "`" + `]{6,200})@`)},
	{kind: Credential, name: "bearer token", starts: []string{"Bearer "}, real: realAssigned, guess: true,
		pattern: compiled(`Bearer ([\w+/=~-]{20,})`)},
	{kind: Credential, name: "password or secret", real: realAssigned, guess: true,
		starts:  strings.Fields("passw passphrase secret token apikey api_key api-key"),
		pattern: compiled(`(?i:passw(?:or)?d|passphrase|secret(?:[_-]?access)?(?:[_-]?key)?|token|api[_-]?key)` + assigned)},

	{kind: Address, name: "private address", starts: strings.Fields("10. 172. 192.168. 100."), real: realIPv4, guess: true,
		pattern: compiled(`\d+\.\d+\.\d+\.\d+`)},
	{kind: Address, name: "private address", starts: strings.Fields("fd0 fd1 fd2 fd3 fd4 fd5 fd6 fd7 fd8 fd9 fda fdb fdc fdd fde fdf"),
		real: realIPv6, guess: true, pattern: compiled(`(?i:fd[0-9a-f]{2}(?::{1,2}[0-9a-f]{1,4}){2,7})`)},
	{kind: HomePath, name: "personal path", starts: []string{"/home/", "/Users/", `:\Users\`, `:\\Users\\`}, real: realHome, guess: true,
		pattern: compiled(`(?:/home/|/Users/|:\\+(?i:users)\\+)\pL[\pL\d._-]*`)},
}

func (s *shape) secret() bool { return s.kind == Credential || s.kind == PrivateKey }
