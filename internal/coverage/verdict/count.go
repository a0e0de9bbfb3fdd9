package verdict

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/qualitygate/qualitygate/internal/coverage/item"
)

// A Metric is one of the four things that are counted.
type Metric int

// The metrics, in the order in which reports give them.
const (
	Lines Metric = iota
	Branches
	Functions
	Statements
)

// Metrics lists all metrics.
var Metrics = [...]Metric{Lines, Branches, Functions, Statements}

func (m Metric) String() string {
	return [...]string{"lines", "branches", "functions", "statements"}[m]
}

func metricOf(kind item.Kind) Metric {
	switch kind {
	case item.Statement:
		return Statements
	case item.Function:
		return Functions
	}
	return Branches
}

// A Count is how many items of one metric are covered.
type Count struct {
	Covered, Total int
	// Unknown are those of the rest that a plain profile leaves open.
	Unknown int
}

// Counts has a count for each metric.
type Counts [len(Metrics)]Count

// Add adds more to c.
func (c *Counts) Add(more Counts) {
	for m, n := range more {
		c[m] = Count{c[m].Covered + n.Covered, c[m].Total + n.Total, c[m].Unknown + n.Unknown}
	}
}

func (c *Count) note(s Status) {
	c.Total++
	switch s {
	case Covered:
		c.Covered++
	case Unknown:
		c.Unknown++
	}
}

// Meets compares in whole numbers, with the percentage as its decimal digits
// spell it. A count of nothing meets any.
func (c Count) Meets(percent float64) bool {
	least, _ := new(big.Rat).SetString(Decimal(percent))
	return c.Total == 0 || big.NewRat(int64(c.Covered)*100, int64(c.Total)).Cmp(least) >= 0
}

// Decimal spells a threshold with the fewest digits.
func Decimal(percent float64) string { return strconv.FormatFloat(percent, 'f', -1, 64) }

// Hundredths gives the share that is covered in hundredths of a percent, never
// rounded up.
func (c Count) Hundredths() int {
	if c.Total == 0 {
		return 100_00
	}
	return int(int64(c.Covered) * 100_00 / int64(c.Total))
}

// Percent spells the share that is covered, as in "72.72%" or "100%".
func (c Count) Percent() string {
	h := c.Hundredths()
	return strings.TrimSuffix(fmt.Sprintf("%d.%02d", h/100, h%100), ".00") + "%"
}

// String is Percent, and says so if the true share may be greater.
func (c Count) String() string {
	if c.Unknown > 0 {
		return "at least " + c.Percent()
	}
	return c.Percent()
}

// IsPercent reports whether a number can be a threshold.
func IsPercent(n float64) bool { return 0 <= n && n <= 100 }
