package main

import (
	"os/exec"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/qualitygate/qualitygate/analyzers"
	"github.com/qualitygate/qualitygate/internal/config"
	"github.com/qualitygate/qualitygate/internal/report/help"
	"github.com/qualitygate/qualitygate/internal/rule"
)

var (
	pageHeading = regexp.MustCompile(`(?m)^## (.*)`)
	pageFence   = regexp.MustCompile("(?ms)^```.*?^```$")
	pageOption  = regexp.MustCompile("(?m)^\\| `([^`]+)` \\| ?(?:`([^`]*)`)?[^|]*\\|([^|]*)\\|")
	pageFlag    = regexp.MustCompile(`--[a-z-]+`)
)

func TestEveryRuleHasAPage(t *testing.T) {
	for _, r := range rule.Rules() {
		page := help.For(r.Name)
		if strings.Contains(page.Markdown, "{#") {
			t.Errorf("%s: a heading shows its id", r.Name)
		}
		if page.Summary == "" || !strings.HasPrefix(page.Markdown, "# "+r.Name+"\n\n"+page.Summary+"\n\n") {
			t.Errorf("%s: the page does not begin with its name and a summary", r.Name)
		}
		var headings []string
		for _, match := range pageHeading.FindAllStringSubmatch(pageFence.ReplaceAllString(page.Markdown, ""), -1) {
			headings = append(headings, match[1])
		}
		if want := []string{"What it reports", "Why", "Bad", "Good", "Options"}; r.Page != "" && !slices.Equal(headings, want) {
			t.Errorf("%s: the page has the sections %q, want %q", r.Name, headings, want)
		}
	}
}

func TestAnAnalyzersHelpIsItsPage(t *testing.T) {
	for _, a := range analyzers.New(analyzers.Config{}) {
		if "# "+a.Name+"\n\n"+a.Doc+"\n" != help.For(a.Name).Markdown {
			t.Errorf("the help of %s is not its page", a.Name)
		}
	}
}

func TestPagesListTheRealOptions(t *testing.T) {
	defaults := map[string]any{}
	flattenDefaults(config.Default().Document(), "", defaults)
	for _, r := range rule.Rules() {
		_, table, found := strings.Cut(help.For(r.Name).Markdown, "\n## Options\n")
		if r.Page == "" || !found {
			continue
		}
		args := []string{r.Group, "--help"}
		if r.Static() {
			args = args[1:]
		}
		usage, err := exec.CommandContext(t.Context(), "qualitygate", args...).Output()
		if err != nil {
			t.Fatal(err)
		}
		var listed []string
		for _, row := range pageOption.FindAllStringSubmatch(table, -1) {
			key, stated := row[1], row[2]
			listed = append(listed, key)
			if actual, ok := defaults[key]; !ok {
				t.Errorf("%s: the config has no key %s", r.Name, key)
			} else if !sameDefault(stated, actual) {
				t.Errorf("%s: the default of %s is %v, not %s", r.Name, key, actual, stated)
			}
			for _, flag := range pageFlag.FindAllString(row[3], -1) {
				if !regexp.MustCompile(`(?m)^\s+` + flag + `\s`).Match(usage) {
					t.Errorf("%s: `qualitygate %s` lists no %s", r.Name, strings.Join(args, " "), flag)
				}
			}
		}
		for key := range defaults {
			// A page may leave the keys of a map's entries to its examples.
			own := regexp.MustCompile(`^(release\.)?` + r.Name + `s?\.[a-z-]+$`).MatchString(key)
			if own && !slices.Contains(listed, key) {
				t.Errorf("%s: the page does not list %s", r.Name, key)
			}
		}
	}
}

// flattenDefaults adds the values under v by their dotted keys. The entries of a
// map are under NAME.
func flattenDefaults(v reflect.Value, prefix string, into map[string]any) {
	if v.Kind() != reflect.Struct {
		into[strings.TrimSuffix(prefix, ".")] = v.Interface()
		if v.Kind() == reflect.Map {
			flattenDefaults(reflect.Zero(v.Type().Elem()), prefix+"NAME.", into)
		}
		return
	}
	for field, value := range v.Fields() {
		switch key, flags, _ := strings.Cut(field.Tag.Get("yaml"), ","); {
		case flags == "inline":
			flattenDefaults(value, prefix, into)
		case key != "" && key != "-":
			flattenDefaults(value, prefix+key+".", into)
		}
	}
}

// sameDefault reads what a page states as a config would.
func sameDefault(stated string, actual any) bool {
	value := reflect.New(reflect.TypeOf(actual))
	if yaml.Unmarshal([]byte(stated), value.Interface()) != nil {
		return false
	}
	want, _ := yaml.Marshal(actual)
	got, _ := yaml.Marshal(value.Interface())
	return string(got) == string(want)
}
