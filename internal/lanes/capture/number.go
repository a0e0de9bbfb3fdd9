package capture

import (
	"cmp"
	"strconv"
	"strings"
)

// A decimal is the number sign × 0.digits × 10^exponent. Its digits neither begin
// nor end with a zero, so equal numbers are equal decimals.
type decimal struct {
	sign     int
	exponent int64
	digits   string
}

// parseDecimal reads a JSON number exactly, in linear time.
func parseDecimal(number string) decimal {
	mantissa, power, _ := strings.Cut(strings.ToLower(number), "e")
	mantissa, negative := strings.CutPrefix(mantissa, "-")
	whole, fraction, _ := strings.Cut(mantissa, ".")

	digits := strings.TrimLeft(whole+fraction, "0")
	if digits == "" {
		return decimal{}
	}

	// ParseInt gives 0 for no exponent, and the nearest bound for a vast one.
	exponent, _ := strconv.ParseInt(power, 10, 60)
	d := decimal{1, exponent + int64(len(digits)-len(fraction)), strings.TrimRight(digits, "0")}
	if negative {
		d.sign = -1
	}
	return d
}

// compareNumbers orders two JSON numbers by all of their digits.
func compareNumbers(x, y string) int {
	a, b := parseDecimal(x), parseDecimal(y)
	size := cmp.Or(cmp.Compare(a.exponent, b.exponent), strings.Compare(a.digits, b.digits))
	return cmp.Or(cmp.Compare(a.sign, b.sign), a.sign*size)
}
