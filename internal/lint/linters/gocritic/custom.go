package gocritic

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/quasilyte/go-ruleguard/ruleguard"

	"github.com/qualitygate/qualitygate/internal/rule"
)

// ruleguardParam gives a parameter of the check that runs a project's own rules.
func (s settings) ruleguardParam(key string) string {
	params, _ := lookup(s.Settings, "ruleguard")
	value, _ := lookup(params, key)
	text, _ := value.(string)
	return text
}

// splitList reads "a, b".
func splitList(text string) []string {
	var items []string
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' }) {
		items = append(items, strings.TrimSpace(item))
	}
	return items
}

// ruleFiles finds the files with the project's own rules.
func (s settings) ruleFiles(env rule.Env) ([]string, error) {
	placeholders := strings.NewReplacer("${base-path}", env.Base, "${config-path}", env.ConfigDir, "${configDir}", env.ConfigDir)

	var paths []string
	for _, item := range splitList(s.ruleguardParam("rules")) {
		pattern := placeholders.Replace(item)
		if !filepath.IsAbs(pattern) {
			pattern = filepath.Join(env.Base, pattern)
		}
		matches, _ := filepath.Glob(pattern) // A bad pattern matches nothing.
		if len(matches) == 0 {
			return nil, fmt.Errorf("settings.ruleguard.rules: no file matches %s", item)
		}
		paths = append(paths, matches...)
	}
	return paths, nil
}

// customRules gives a function that loads the project's own rules, once. It gives
// no engine if there are none. The library would load them again for each package.
func (s settings) customRules(enabled []string, env rule.Env) (func() (*ruleguard.Engine, error), error) {
	if !slices.Contains(enabled, "ruleguard") || s.ruleguardParam("rules") == "" {
		return func() (*ruleguard.Engine, error) { return nil, nil }, nil
	}
	if s.ruleguardParam("debug") != "" {
		return nil, errors.New("settings.ruleguard.debug is not supported")
	}
	paths, err := s.ruleFiles(env)
	if err != nil {
		return nil, err
	}
	return sync.OnceValues(func() (*ruleguard.Engine, error) { return s.loadCustom(paths, env) }), nil
}

// loadCustom fails on a file that does not load, whatever failOn says: its rules
// would not have been checked.
func (s settings) loadCustom(paths []string, env rule.Env) (*ruleguard.Engine, error) {
	// What the files import is type-checked from source, as the module sees it.
	engine := ruleguard.NewEngine()
	engine.InferBuildContext()
	engine.BuildContext.Dir, engine.BuildContext.CgoEnabled = env.ModuleDir, false

	ctx := &ruleguard.LoadContext{Fset: token.NewFileSet(), GroupFilter: s.selectsGroup}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		if err := engine.Load(ctx, path, bytes.NewReader(text)); err != nil {
			return nil, fmt.Errorf("ruleguard: %w", err)
		}
	}
	return engine, nil
}

// selectsGroup applies the lists enable and disable, which have names and #tags.
func (s settings) selectsGroup(group *ruleguard.GoRuleGroup) bool {
	enable, disable := splitList(cmp.Or(s.ruleguardParam("enable"), "<all>")), splitList(s.ruleguardParam("disable"))
	if !slices.Contains(enable, "#experimental") {
		disable = append(disable, "#experimental")
	}

	names := []string{"<all>", group.Name}
	for _, tag := range group.DocTags {
		names = append(names, "#"+tag)
	}
	return overlap(names, enable) && !overlap(names, disable)
}
