package secrets

import (
	"bytes"
	"encoding/base64"
	"net/netip"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// standIns are what people write in the place of a secret.
var standIns = strings.Fields(`example sample dummy placeholder changeme change_me change-me redacted replace
	your_ your- _here -here insert_ notreal xxxxx 000000 123456 abcdef qwerty deadbeef`)

func placeholder(value string) bool {
	lower := strings.ToLower(value)
	return containsAny(lower, standIns) || distinct(lower) < 6
}

func containsAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func distinct(text string) int {
	return len(slices.Compact(slices.Sorted(slices.Values([]byte(text)))))
}

func wordByte(b byte) bool {
	return '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z'
}

// inWord reports whether the text before a match runs into it. An escape such
// as \n or %20 does not.
func inWord(before []byte) bool {
	n := len(before)
	return n > 0 && wordByte(before[n-1]) && (n < 2 || before[n-2] != '\\') && (n < 3 || before[n-3] != '%')
}

func realToken(before []byte, value string, _ []byte) bool {
	return !inWord(before) && !placeholder(value)
}

// realKey asks for a body that is not cut short. It need not look random: that
// of an OpenSSH key begins with much padding.
func realKey(_ []byte, value string, after []byte) bool {
	return distinct(value) > 10 && value != strings.ToLower(value) && strings.ContainsAny(value, "0123456789") &&
		!bytes.HasPrefix(after, []byte("..."))
}

func realJWT(before []byte, value string, _ []byte) bool {
	claims, _ := base64.RawURLEncoding.DecodeString(strings.Split(value, ".")[1])
	return !inWord(before) && !containsAny(string(claims), []string{"John Doe", "example."})
}

// described are the words of a value that describes a secret, and is none.
var described = strings.Fields("passw secret token test fake mock foobar hunter2")

// template reports whether a value is filled in later, or is a pattern.
func template(value string) bool {
	return strings.ContainsAny(value, `{}<>[]()\`) || strings.ContainsAny(value[:1], "$%*") || strings.Contains(value, "...")
}

func realURLPassword(_ []byte, value string, after []byte) bool {
	host := string(after[1:min(len(after), 256)])
	host = strings.ToLower(host[:strings.IndexFunc(host+" ", func(r rune) bool { return !wordByte(byte(r)) && r != '.' && r != '-' })])
	if template(value) || placeholder(value) || containsAny(strings.ToLower(value), described) {
		return false
	}
	// A host that cannot be reached from elsewhere only matters with a password
	// that could be in use elsewhere.
	public := strings.Contains(host, ".") && !containsAny(host, []string{"example", "127.0.0.1", ".test", ".invalid", "localhost"})
	return public || random(value)
}

// lead gives the end of the line before a match, in lower case.
func lead(before []byte) string {
	before = before[max(0, len(before)-60):]
	return strings.ToLower(string(before[bytes.LastIndexByte(before, '\n')+1:]))
}

// harmlessName matches how the name of a secret begins if it is made up, or is a
// cursor. It takes whole words: "latest" and "PAGERDUTY" are neither.
var harmlessName = regexp.MustCompile(`(?:(?:^|[^A-Za-z])(?i:test|mock|fake|dummy|example|sample)|Test|Mock|Fake|Dummy|Example|Sample)[\w-]*$|` +
	`(?i:(?:page|next|continuation)[_-]?)$`)

func realAssigned(before []byte, value string, _ []byte) bool {
	return !template(value) && !placeholder(value) && !containsAny(strings.ToLower(value), described) &&
		!strings.Contains(value, "://") && !numeric(value) && random(value) && !harmlessName.Match(before[max(0, len(before)-60):])
}

func numeric(value string) bool {
	_, err := strconv.ParseUint(value, 0, 64)
	return err == nil
}

// random tells generated text from words: it keeps changing between small
// letters, capitals and digits. A capital that begins a word is no change, so
// letters alone change less often, and must have more capitals than words do.
func random(value string) bool {
	class := func(b byte) int {
		return slices.IndexFunc([]func(rune) bool{unicode.IsLower, unicode.IsUpper, unicode.IsDigit}, func(is func(rune) bool) bool { return is(rune(b)) })
	}
	changes := 0
	for i := 1; i < len(value); i++ {
		if a, b := class(value[i-1]), class(value[i]); a != b && a >= 0 && b >= 0 && (a != 1 || b != 0) {
			changes++
		}
	}

	capitals := len(slices.DeleteFunc([]byte(value), func(b byte) bool { return class(b) != 1 }))
	digit := strings.ContainsAny(value, "0123456789")
	return changes >= 4 && (digit && changes*4 >= len(value) || capitals*3 >= len(value) && changes*7 >= len(value))
}

// shared is the range of carrier-grade NAT, which private overlay networks use too.
var shared = netip.MustParsePrefix("100.64.0.0/10")

func realIPv4(before []byte, value string, after []byte) bool {
	ip, err := netip.ParseAddr(value)
	if err != nil || !ip.IsPrivate() && !shared.Contains(ip) || partOfNumber(before, after) || example(before) {
		return false
	}
	// A range, and the first host of one, say nothing about anybody's network.
	last := ip.As4()[3]
	return last != 0 && last != 255 && !slices.Contains([]string{"10.0.0.1", "172.16.0.1", "172.17.0.1", "192.168.0.1", "192.168.1.1"}, value)
}

// example reports whether the text calls what follows an example: earlier in the
// line, or in the one that introduces its block of Markdown code.
func example(before []byte) bool {
	before = before[max(0, len(before)-reach):]
	intro := lead(bytes.TrimSpace(before[:max(0, bytes.LastIndex(before, []byte("```")))]))
	return containsAny(lead(before), []string{"e.g.", "for example"}) || strings.HasSuffix(intro, "example:") || strings.HasSuffix(intro, "examples:")
}

// partOfNumber recognises versions, sections, object identifiers and drawings.
func partOfNumber(before, after []byte) bool {
	words := strings.TrimRight(lead(before), ` ="':`)
	numbered := strings.HasSuffix(words, "version") || strings.HasSuffix(words, "section") || strings.HasSuffix(words, "§")
	return inWord(before) || bytes.HasSuffix(before, []byte(".")) || numbered ||
		len(after) > 0 && wordByte(after[0]) ||
		len(after) > 1 && after[0] == '.' && unicode.IsDigit(rune(after[1]))
}

// realIPv6 passes over fd00::/16, since a real network draws those bits at random.
func realIPv6(before []byte, value string, after []byte) bool {
	ip, err := netip.ParseAddr(value)
	return err == nil && ip.As16()[1] != 0 && !partOfNumber(before, after) && !bytes.HasSuffix(before, []byte(":")) &&
		!strings.Contains(value, ":3456:")
}

// nobody lists home directories that are no person's: stand-ins, the accounts of
// images and CI systems, and pages of a site.
var nobody = strings.Fields(`user username user_name user-name users name me you myself someone somebody myuser myname
	foo bar baz foobar alice bob john jane joe johndoe janedoe jdoe john.doe jane.doe gopher test tester testuser demo dev developer
	runner runneradmin ubuntu debian ec2-user vagrant node nonroot app appuser admin administrator root git go build builder
	circleci travis jenkins gitpod vscode codespace linuxbrew docker core www web public shared default all guest
	index about dashboard page settings profile login`)

func realHome(before []byte, value string, _ []byte) bool {
	name := strings.ToLower(strings.TrimRight(value[strings.LastIndexAny(value, `/\`)+1:], ".0123456789"))
	nested := value[0] == '/' && (inWord(before) || len(before) > 0 && strings.ContainsRune(".~})*_", rune(before[len(before)-1])))
	wsl := bytes.HasSuffix(before, []byte("/mnt/c"))
	return (!nested || wsl) && len(name) > 1 && !slices.Contains(nobody, name) && !strings.HasPrefix(name, "your") &&
		!containsAny(name, standIns) && !slices.Contains([]string{".html", ".md", ".go", ".js", ".php", ".txt"}, path.Ext(name))
}
