// Package shop is the module that the examples measure.
package shop

// Discount gives a percentage.
func Discount(member bool, total int) int {
	if member && total > 100 {
		return 10
	}
	return 0
}
