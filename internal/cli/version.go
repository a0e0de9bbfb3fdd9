package cli

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/urfave/cli/v3"
)

func versionCommand() *cli.Command {
	return &cli.Command{
		Name:  "version",
		Usage: "print the version, and those of the bundled analyzers",
		Action: func(context.Context, *cli.Command) error {
			_, err := fmt.Printf("qualitygate %s\nbuilt with %s for %s/%s\nvet from x/tools %s, staticcheck %s\n",
				versionOf(""), runtime.Version(), runtime.GOOS, runtime.GOARCH,
				versionOf("golang.org/x/tools"), versionOf("honnef.co/go/tools"))
			return err
		},
	}
}

// versionOf gives the version of a module in this binary; "" names our own.
func versionOf(path string) string {
	version := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append(info.Deps, &debug.Module{Version: info.Main.Version}) {
			if m.Path == path && m.Version != "" {
				version = m.Version
			}
		}
	}
	return version
}
