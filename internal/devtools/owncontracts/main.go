// Owncontracts prints what qualitygate promises besides its Go API, for its own
// contracts: `flags`, `config` or `json`. Each is derived from the code, so that
// nothing that is added later can be forgotten here.
//
// The output maps each name to its default, or else to the zero value of its
// type. To remove a name or to change its type is then a breaking change.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"
	"strings"
	"time"

	urfave "github.com/urfave/cli/v3"

	"github.com/qualitygate/qualitygate/internal/cli"
	"github.com/qualitygate/qualitygate/internal/config"
)

func main() {
	if err := run(strings.Join(os.Args[1:], " ")); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
}

func run(subject string) error {
	names, err := namesOf(subject)
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(names)
}

func namesOf(subject string) (map[string]any, error) {
	switch subject {
	case "flags":
		return flags(), nil
	case "config":
		keys := map[string]any{}
		addKeys(keys, "", config.Default().Document())
		return keys, nil
	case "json":
		return jsonFields(), nil
	}
	return nil, errors.New("usage: owncontracts flags|config|json")
}

// flags gives the flags of each command that users are shown.
func flags() map[string]any {
	commands := map[string]any{}
	var add func(path string, c *urfave.Command)
	add = func(path string, c *urfave.Command) {
		defaults := map[string]any{}
		for _, flag := range c.VisibleFlags() {
			for _, name := range flag.Names() {
				defaults["--"+name] = shown(reflect.ValueOf(flag.Get()))
			}
		}
		for _, name := range c.Names() {
			commands[path+name] = defaults
		}
		for _, sub := range c.VisibleCommands() {
			add(path+c.Name+" ", sub)
		}
	}
	add("", cli.Commands())
	return commands
}

// addKeys adds the config keys at and below key. A * stands for any key of a map,
// and [] for the elements of a list.
func addKeys(keys map[string]any, key string, v reflect.Value) {
	if v.Kind() == reflect.Pointer && (!v.IsNil() || v.Type().Elem().Kind() == reflect.Struct) {
		v = reflect.Indirect(nonNil(v))
	}
	switch v.Kind() {
	case reflect.Struct:
		for field, value := range v.Fields() {
			if name, option, _ := strings.Cut(field.Tag.Get("yaml"), ","); option == "inline" {
				addKeys(keys, key, value)
			} else if name != "" && name != "-" {
				addKeys(keys, strings.TrimPrefix(key+"."+name, "."), value)
			}
		}
		return
	case reflect.Map:
		addKeys(keys, key+".*", reflect.Zero(v.Type().Elem()))
	case reflect.Slice:
		addKeys(keys, key+"[]", reflect.Zero(v.Type().Elem()))
	}
	keys[key] = shown(v)
}

func nonNil(pointer reflect.Value) reflect.Value {
	if pointer.IsNil() {
		return reflect.New(pointer.Type().Elem())
	}
	return pointer
}

// shown gives a default as users write it.
func shown(v reflect.Value) any {
	switch {
	case v.Type() == reflect.TypeFor[time.Duration]():
		return fmt.Sprint(v)
	case v.Kind() == reflect.Slice && v.Len() == 0:
		return []any{}
	case v.Kind() == reflect.Map && v.Len() == 0:
		return map[string]any{}
	}
	return v.Interface()
}
