package scope

import (
	"regexp"
	"slices"
	"strings"
)

// A Flag is one flag of the go command, with its value.
type Flag struct {
	Name, Value string
	// Words are the flag as it was given.
	Words []string
}

// Flags are a command line of the go command, or the content of GOFLAGS.
type Flags []Flag

// CoverFlags are the flags that turn on Go's own coverage.
var CoverFlags = []string{"cover", "covermode", "coverpkg", "coverprofile"}

var (
	// valued are the flags of go test whose value may be the next word.
	valued = strings.Fields(`tags mod modfile overlay gcflags asmflags ldflags toolexec compiler covermode coverpkg
		coverprofile run skip bench fuzz list exec o p`)
	// GOFLAGS is split at spaces, but for a word that is wholly in quotes.
	goflagsWord = regexp.MustCompile(`'([^']*)'|"([^"]*)"|(\S+)`)
)

// ParseFlags splits the arguments of go test. All from -args on is one flag.
func ParseFlags(args []string) Flags {
	var flags Flags
	for len(args) > 0 {
		name, value, joined := strings.Cut(args[0], "=")
		name, dashed := strings.CutPrefix(name, "-")
		name = strings.TrimPrefix(strings.TrimPrefix(name, "-"), "test.")

		n := 1 // how many words the flag has
		switch {
		case !dashed:
			name = ""
		case name == "args":
			n = len(args)
		case !joined && len(args) > 1 && slices.Contains(valued, name):
			value, n = args[1], 2
		}
		flags, args = append(flags, Flag{name, value, args[:n]}), args[n:]
	}
	return flags
}

func parseGoflags(text string) Flags {
	var words []string
	for _, m := range goflagsWord.FindAllStringSubmatch(text, -1) {
		words = append(words, m[1]+m[2]+m[3])
	}
	return ParseFlags(words)
}

// Last gives the value of the named flag that holds, and whether there is one.
func (flags Flags) Last(name string) (string, bool) {
	for _, f := range slices.Backward(flags) {
		if f.Name == name {
			return f.Value, true
		}
	}
	return "", false
}

// Split takes the named flags apart from the rest.
func (flags Flags) Split(names ...string) (named, rest Flags) {
	for _, f := range flags {
		if slices.Contains(names, f.Name) {
			named = append(named, f)
		} else {
			rest = append(rest, f)
		}
	}
	return named, rest
}

// Without gives the flags less the named ones.
func (flags Flags) Without(names ...string) Flags {
	_, rest := flags.Split(names...)
	return rest
}

// With adds flags that override the others. They go before -args, after which all
// is for the test binary.
func (flags Flags) With(args ...string) Flags {
	binary, rest := flags.Split("args")
	return slices.Concat(rest, ParseFlags(args), binary)
}

// Words gives the flags as arguments.
func (flags Flags) Words() []string {
	var words []string
	for _, f := range flags {
		words = append(words, f.Words...)
	}
	return words
}

// Goflags gives the flags as the content of GOFLAGS.
func (flags Flags) Goflags() string {
	words := flags.Words()
	for i, word := range words {
		switch {
		case !strings.ContainsAny(word, " \t\r\n"):
		case strings.Contains(word, "'"):
			words[i] = `"` + word + `"`
		default:
			words[i] = "'" + word + "'"
		}
	}
	return strings.Join(words, " ")
}

// tags gives the build tags that the flags set.
func (flags Flags) tags() string {
	list, _ := flags.Last("tags")
	tags := strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' })
	for _, name := range []string{"race", "msan", "asan"} {
		if value, ok := flags.Last(name); ok && value != "false" {
			tags = append(tags, name)
		}
	}
	slices.Sort(tags)
	return strings.Join(slices.Compact(tags), ",")
}

// Tags gives the flag that sets build tags, if there are any.
func Tags(tags string) Flags {
	if tags == "" {
		return nil
	}
	return ParseFlags([]string{"-tags=" + tags})
}
