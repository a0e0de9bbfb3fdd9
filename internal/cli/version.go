package cli

import (
	"cmp"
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
	info, _ := debug.ReadBuildInfo()
	info = cmp.Or(info, new(debug.BuildInfo)) // a build without modules has none
	versions := map[string]string{"": info.Main.Version}
	for _, m := range info.Deps {
		versions[m.Path] = m.Version
	}
	return cmp.Or(versions[path], "(devel)")
}
