package rule

import "golang.org/x/tools/go/analysis"

// A Maker builds a rule from its settings. With, Fixed and WithFormatter make one.
type Maker struct {
	// Settings gives a pointer to a new struct with the defaults, whose fields have
	// `yaml` tags. It is nil for a rule without settings.
	Settings func() any
	// New takes what Settings gave, after the config was decoded into it. The
	// analyzers run on many packages at once, and beside those of other settings.
	New func(settings any, env Env) ([]*analysis.Analyzer, error)
	// NewFormatter is New for a rule of the group Formatters.
	NewFormatter func(settings any, env Env) (Formatter, error)
	// Reads, if set, gives the paths of the files that affect the rule's findings,
	// besides those of the package and its go.mod. They are part of its cache key.
	Reads func(settings any, env Env) []string
}

// An Env is what a rule may know of the module that it is built for.
type Env struct {
	// ModulePath and ModuleDir are those of its go.mod.
	ModulePath, ModuleDir string
	// GoVersion is the version of the language to assume, such as "1.24".
	GoVersion string
	// Base is the directory that paths in the settings are relative to, and
	// ConfigDir the directory of the file that has the settings.
	Base, ConfigDir string
	// Exclude has the config's globs for files in which no rule finds anything.
	Exclude []string
}

// A Formatter gives the text that the Go file at path should have.
type Formatter func(path string, text []byte) ([]byte, error)

// With is for a rule whose settings are an S.
func With[S any](defaults func() S, build func(S, Env) ([]*analysis.Analyzer, error)) Maker {
	return Maker{
		Settings: func() any { return new(defaults()) },
		New:      func(settings any, env Env) ([]*analysis.Analyzer, error) { return build(*settings.(*S), env) },
	}
}

// Fixed is for a rule without settings. Its analyzer is built only when it runs.
func Fixed(build func() *analysis.Analyzer) Maker {
	return Maker{New: func(any, Env) ([]*analysis.Analyzer, error) { return []*analysis.Analyzer{build()}, nil }}
}

// WithFormatter is With for a formatter.
func WithFormatter[S any](defaults func() S, build func(S, Env) (Formatter, error)) Maker {
	return Maker{
		Settings:     func() any { return new(defaults()) },
		NewFormatter: func(settings any, env Env) (Formatter, error) { return build(*settings.(*S), env) },
	}
}

// Zero gives the defaults of settings whose zero value has them.
func Zero[S any]() (defaults S) { return defaults }
