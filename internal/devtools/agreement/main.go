// Agreement runs golangci-lint and qualitygate with the same config, and compares
// their findings:
//
//	go run ./internal/devtools/agreement [flags] CONFIG...
//
// Each config runs on the module in its own directory. The command prints each
// difference, and then a table by config and a table by linter. It exits with 1 if
// a finding has no counterpart of the same linter on the same line, and with 2 if
// either tool fails.
//
// In testdata, all.yml enables every bundled linter, and strict.yml also most of
// what they leave off. Copy one to the root of a module to use it.
package main

import (
	"flag"
	"fmt"
	"io"
	"os"
)

func main() { os.Exit(run(os.Args[1:], os.Stdout, os.Stderr)) }

func run(args []string, stdout, stderr io.Writer) int {
	var t tools
	flags := flag.NewFlagSet("agreement", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.StringVar(&t.oracle, "oracle", "golangci-lint", "the golangci-lint to run")
	flags.StringVar(&t.qualitygate, "ours", "qualitygate", "the qualitygate to run")
	flags.StringVar(&t.keep, "keep", "", "a directory that keeps golangci-lint's answers for the next run")
	flags.StringVar(&t.skip, "skip", "", "linters to leave out on both sides, separated by commas")
	if flags.Parse(args) != nil || flags.NArg() == 0 {
		fmt.Fprintln(stderr, "usage: agreement [flags] CONFIG...")
		return 2
	}

	status := 0
	byConfig, byLinter := table{}, table{}
	for _, config := range flags.Args() {
		theirs, ours, err := t.run(config)
		if err != nil {
			fmt.Fprintf(stderr, "%s: %v\n", config, err)
			status = 2
			continue
		}

		row := byConfig.row(config)
		compare(theirs, ours, func(i issue, o outcome) {
			row[o]++
			byLinter.row(i.linter)[o]++
			if o != same {
				fmt.Fprintln(stdout, config, o, i)
			}
		})
		if row[missed]+row[extra] > 0 {
			status = max(status, 1)
		}
	}

	byConfig.print(stdout, "Config")
	byLinter.print(stdout, "Linter")
	return status
}
