package parallel_test

import (
	"slices"
	"testing"

	"github.com/qualitygate/qualitygate/internal/sys/parallel"
)

func TestResultsKeepTheOrderOfTheItems(t *testing.T) {
	if got := parallel.Map([]int{3, 1, 2}, func(n int) int { return -n }); !slices.Equal(got, []int{-3, -1, -2}) {
		t.Errorf("got %v", got)
	}
}

func TestAPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if cause := recover(); cause != "odd" {
			t.Errorf("recovered %v", cause)
		}
	}()
	parallel.Each([]string{"", "odd", ""}, func(cause string) {
		if cause != "" {
			panic(cause)
		}
	})
}
