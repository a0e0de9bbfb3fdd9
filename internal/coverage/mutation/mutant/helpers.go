package mutant

import (
	"fmt"
	"go/token"
	"maps"
	"slices"
	"strings"
)

// helpers names the function that stands for each operator.
var helpers = map[token.Token]string{
	token.LSS: "lss", token.LEQ: "leq", token.GTR: "gtr", token.GEQ: "geq",
	token.ADD: "add", token.SUB: "sub", token.MUL: "mul", token.QUO: "quo", token.REM: "rem",
	token.SHL: "shl", token.SHR: "shr", token.AND: "and", token.OR: "or", token.XOR: "xor", token.AND_NOT: "andnot",
}

const (
	commonCode = `
type NAMEcount = uint64
type NAMEinteger interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}
type NAMEnumber interface{ NAMEinteger | ~float32 | ~float64 }
type NAMEordered interface{ NAMEnumber | ~string }

func NAMEchoose[NAMEt NAMEnumber](i uint32, x, y NAMEt) NAMEt {
	if NAME(i) != 0 {
		return y
	}
	return x
}
`
	comparisonCode = `
func NAME%[1]s[NAMEt NAMEordered](i uint32, x, y NAMEt) uint8 {
	on := NAME(i) != 0
	if x == y {
		NAMEdiffers(i)
	}
	if on && x %[3]s y || !on && x %[2]s y {
		return 1
	}
	return 0
}
`
	operatorCode = `
func NAME%[1]s[NAMEt NAME%[4]s](i uint32, x NAMEt, y %[5]s) NAMEt {
	if NAME(i) != 0 {
		return x %[3]s y
	}
	if %[6]s x %[2]s y != x %[3]s y {
		NAMEdiffers(i)
	}
	return x %[2]s y
}
`
)

// Helpers gives the functions that switches call, with NAME for the runtime's name. They
// need NAME(i), which says whether mutant i is on, and NAMEdiffers(i), which gives 0.
func Helpers() string {
	var code strings.Builder
	code.WriteString(commonCode)
	for _, op := range slices.Sorted(maps.Keys(helpers)) {
		if other, ok := boundaries[op]; ok {
			fmt.Fprintf(&code, comparisonCode, helpers[op], op, other)
			continue
		}

		operands, second, guard := "integer", "NAMEt", ""
		if op <= token.QUO {
			operands = "number"
		}
		if op == token.SHL || op == token.SHR {
			second = "NAMEcount"
		}
		if op == token.QUO || swaps[op] == token.QUO {
			guard = "y == 0 ||"
		}
		fmt.Fprintf(&code, operatorCode, helpers[op], op, swaps[op], operands, second, guard)
	}
	return code.String()
}
