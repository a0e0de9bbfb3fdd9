package coverage_test

import (
	"context"
	"fmt"
	"log"

	"github.com/qualitygate/qualitygate/coverage"
)

// This example runs a module's tests, and lists what they miss.
func Example() {
	ctx := context.Background()
	source, err := coverage.Open(coverage.Request{Dir: "testdata/shop", Options: coverage.DefaultOptions()})
	if err != nil {
		log.Fatal(err)
	}

	data, err := source.Measure(ctx, coverage.Run{Flags: []string{"-run=Member"}})
	if err != nil {
		log.Fatal(err)
	}
	result, err := source.Check(ctx, data)
	if err != nil {
		log.Fatal(err)
	}

	for _, file := range result.Files {
		for _, gap := range file.Gaps {
			fmt.Printf("%s:%d: %s\n", file.Path, gap.Line, gap.Message)
		}
	}
	fmt.Println("pass:", result.Pass())
	// Output:
	// price.go:6: member was never false
	// pass: false
}

// This example joins a run with the profile that go test wrote in another job.
func ExampleMerge() {
	ctx := context.Background()
	source, err := coverage.Open(coverage.Request{Dir: "testdata/shop", Options: coverage.DefaultOptions()})
	if err != nil {
		log.Fatal(err)
	}

	guests, err := source.Measure(ctx, coverage.Run{Flags: []string{"-run=Guest"}})
	if err != nil {
		log.Fatal(err)
	}
	members, err := source.Read(ctx, "members.cover")
	if err != nil {
		log.Fatal(err)
	}
	both, err := coverage.Merge(guests, members)
	if err != nil {
		log.Fatal(err)
	}

	result, err := source.Check(ctx, both)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d of %d statements\n", result.Totals.Statements.Covered, result.Totals.Statements.Total)
	// Output: 3 of 3 statements
}
