package coverage_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// An author writes random functions that use every kind of control flow. Each
// logs the order in which it evaluates things, and ends within a budget of steps.
type author struct {
	*rand.Rand
	strings.Builder
	serial int
	// loops has the labels of the loops around the statement that is being written.
	loops []string
}

const prelude = `package shop

import "fmt"

type flag bool

const yes, no = true, false

var log []string
var seed, fuel int

func roll(n int) int {
	seed = (seed*1103515245 + 12345) & 0x7fffffff
	log = append(log, fmt.Sprint(n))
	return seed >> 16 % 3
}

func coin(n int) bool { return roll(n) > 0 }

func going() bool {
	fuel--
	return fuel > 0
}

func boxed(n int) any { return []any{1, "s", nil}[roll(n)] }

func try(f func(), s int) (out string) {
	defer func() { out = fmt.Sprint(log, recover()) }()
	log, seed, fuel = nil, s, 6
	f()
	return
}
`

// program gives the source of some functions, and of a test that runs each a few
// times and writes their logs to the file that $LOG names.
func program(seed uint64, functions int) (source, test string) {
	a := &author{Rand: rand.New(rand.NewPCG(seed, 0))}
	a.WriteString(prelude)
	var names []string
	for i := range functions {
		names = append(names, fmt.Sprint("f", i))
		a.printf("\nfunc f%d() {\n", i)
		a.list(3)
		a.printf("}\n")
	}
	return a.String(), `package shop

import ("os"; "strconv"; "testing")

func TestAll(t *testing.T) {
	first, _ := strconv.Atoi(os.Getenv("FIRST"))
	out := ""
	for i, f := range []func(){` + strings.Join(names, ", ") + `} {
		for run := range i % 5 {
			out += try(f, first+i*7+run) + "\n"
		}
	}
	os.WriteFile(os.Getenv("LOG"), []byte(out), 0o666)
}
`
}

func (a *author) printf(format string, args ...any) { fmt.Fprintf(a, format, args...) }

func (a *author) next() int {
	a.serial++
	return a.serial
}

func (a *author) condition(depth int) string {
	switch n := a.IntN(12); {
	case n == 0:
		return []string{"yes", "no"}[a.IntN(2)]
	case depth == 0 || n < 6:
		return fmt.Sprintf("coin(%d)", a.next())
	case n == 6:
		return "!(" + a.condition(depth-1) + ")"
	case n == 7:
		return "func() bool { return " + a.condition(depth-1) + " }()"
	}
	return "(" + a.condition(depth-1) + []string{" && ", " ||\n"}[a.IntN(2)] + a.condition(depth-1) + ")"
}

// list writes statements, and sometimes a last one that leaves the list.
func (a *author) list(depth int) {
	for range a.IntN(4) {
		a.statement(depth)
		a.printf("%s", []string{"\n", "\n", "\n\n", "\n// gap\n", "; "}[a.IntN(5)])
	}
	switch n := a.IntN(12); {
	case n == 0:
		a.printf("return\n")
	case n == 1:
		a.printf("panic(%d)\n", a.next())
	case n < 5 && len(a.loops) > 0:
		a.printf("%s %s\n", []string{"break", "continue"}[a.IntN(2)], []string{"", a.loops[a.IntN(len(a.loops))]}[a.IntN(2)])
	}
}

func (a *author) block(header string, depth int) {
	a.printf("%s {\n", header)
	a.list(depth - 1)
	a.printf("}")
}

func (a *author) clauses(header string, depth int, falls bool, cases ...string) {
	a.printf("%s {\n", header)
	cases = append(cases, "default")
	a.Shuffle(len(cases), func(i, j int) { cases[i], cases[j] = cases[j], cases[i] })
	cases = cases[a.IntN(2):]
	for i, c := range cases {
		a.printf("%s:\n", c)
		if falls && i < len(cases)-1 && a.IntN(4) == 0 {
			a.printf("roll(%d)\nfallthrough\n", a.next())
		} else {
			a.list(depth - 1)
		}
	}
	a.printf("}")
}

func (a *author) statement(depth int) {
	n := a.next()
	if depth <= 0 {
		a.printf("roll(%d)", n)
		return
	}
	switch a.IntN(15) {
	case 0, 1, 2:
		a.block("if "+a.condition(2), depth)
	case 3:
		a.block("if "+a.condition(2), depth)
		a.block(" else if "+a.condition(1), depth)
	case 4:
		a.block("if "+a.condition(2), depth)
		a.block(" /* or */ else", depth)
	case 5, 6:
		label := fmt.Sprint("loop", n)
		a.loops = append(a.loops, label)
		header := []string{"for going() && " + a.condition(1), "for range 2", "for"}[a.IntN(3)]
		a.printf("if coin(%d) { goto %s }\n%[2]s:\n%s {\nif !going() { break }\n", n, label, header)
		a.list(depth - 1)
		a.printf("}")
		a.loops = a.loops[:len(a.loops)-1]
	case 7:
		a.clauses([]string{fmt.Sprintf("switch roll(%d)", n), "switch 1"}[a.IntN(2)], depth, true, "case 0", "case 1, 7")
	case 8:
		a.clauses("switch", depth, true, "case "+a.condition(1), "case "+a.condition(1)+", "+a.condition(0))
	case 9:
		a.clauses(fmt.Sprintf("switch func() any { return boxed(%d) }().(type)", n), depth, false, "case int", "case string, bool")
	case 10:
		a.printf("select {\ncase <-make(chan int):\nroll(%d)\ndefault:\n", n)
		a.list(depth - 1)
		a.printf("}")
	case 11:
		a.block("", depth)
	case 12:
		loops := a.loops
		a.loops = nil
		a.block("defer func()", depth)
		a.printf("()")
		a.loops = loops
	case 13:
		a.printf("again%d: roll(%[1]d)\nif going() && %s { goto again%[1]d }", n, a.condition(1))
	default:
		a.printf("log = append(log, fmt.Sprintf(\"%%T %%[1]v\", flag(coin(%d)) && flag(%s)))", n, a.condition(1))
	}
}
