package main

import (
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
)

var editorEdits = flag.Int("editor-edits", 15, "how many random edits the language server is compared after")

const (
	priceFile  = "price/price.go"
	inPrice    = "S1002 12:4-16, S1003 7:25-56, doccover 18:5-10, dupdetect 18:0-49"
	editorTree = "testdata/editor.txtar"
)

// openPrice gives an editor that shows the findings of one file.
func openPrice(t *testing.T, encodings ...string) (*editor, string) {
	t.Parallel()
	dir, err := filepath.EvalSymlinks(testenv.Unpack(t, editorTree))
	testenv.Must(t, err)
	e := startEditor(t, dir, t.TempDir())
	e.initialize(encodings...)
	text := e.read(priceFile)
	e.open(priceFile, text)
	e.checked(priceFile, "all rules")
	return e, text
}

// cli runs qualitygate in a directory, with the server's cache.
func (e *editor) cli(dir string, args ...string) gjson.Result {
	cmd := exec.CommandContext(e.Context(), "qualitygate", args...)
	cmd.Dir, cmd.Env = dir, e.server.Env
	out, _ := cmd.Output()
	return gjson.ParseBytes(out)
}

func (e *editor) until(name, want string) {
	e.Helper()
	e.await(func(gjson.Result) bool { return e.diagnostics(name) == want })
}

func lines(from, to int) object {
	return object{"start": object{"line": from, "character": 0}, "end": object{"line": to, "character": 0}}
}

func TestTheServerFollowsUnsavedTextAndKeepsFindingsThroughATypeError(t *testing.T) {
	e, text := openPrice(t)
	e.expect("at first", e.diagnostics(priceFile), inPrice)
	published := e.published[e.uri(priceFile)]
	e.expect("severities", published.Get("diagnostics.#.severity").Raw, "[1,2,1,1]")
	e.expect("the copy", published.Get(`diagnostics.#(code=="dupdetect").relatedInformation.0.location.uri`).Str, e.uri("cart/cart.go"))

	// Syntax rules answer first, and the other findings move along meanwhile.
	after := object{"start": object{"line": 7, "character": 13}, "end": object{"line": 7, "character": 13}}
	e.change(priceFile, object{"range": after, "text": "x"}, object{"range": lines(5, 5), "text": "func Open() { missing() }\n\n"})
	e.checked(priceFile, "the quick rules")
	const broken = "S1002 14:4-16, doccover 20:5-10, doccover 5:5-9, dupdetect 20:0-49"
	e.expect("with the quick rules", e.diagnostics(priceFile), broken)
	e.checked(priceFile, "all rules")
	e.expect("with a type error", e.diagnostics(priceFile), broken)
	e.retype(priceFile, text+"func (")
	e.expect("with a syntax error", e.diagnostics(priceFile), inPrice)
	e.open("cart/cart.go", e.read("cart/cart.go"))
	e.change(priceFile, object{"text": "package price\nimport \"example.com/shop/none\"\n"})
	e.retype("cart/cart.go", e.read("cart/cart.go"))
	e.expect("messages", fmt.Sprint(e.shown), "[]")

	// A file that was never saved counts, and closing the last one clears the package.
	e.retype(priceFile, "\uFEFF"+strings.ReplaceAll(text, "\n", "\r\n"))
	e.expect("as Windows saves it", e.diagnostics(priceFile), inPrice)
	e.open("price/new é.go", "package price\n\nfunc unused() {}\n")
	e.until("price/new é.go", "U1000 2:5-11, orphan 0:0-13")
	for _, name := range []string{"price/new é.go", priceFile} {
		e.notify("textDocument/didClose", object{"textDocument": object{"uri": e.uri(name)}})
		e.until(name, "")
	}
}

func TestRangesAreInTheEncodingThatWasAskedFor(t *testing.T) {
	for encoding, want := range map[string]string{"utf-8": "28-59", "utf-32": "24-55"} {
		t.Run(encoding, func(t *testing.T) {
			e, _ := openPrice(t, "ebcdic", encoding)
			e.expect(encoding, e.diagnostics(priceFile), strings.Replace(inPrice, "25-56", want, 1))
		})
	}
}

func TestCodeActionsFormattingAndHover(t *testing.T) {
	e, text := openPrice(t)
	document := object{"uri": e.uri(priceFile)}
	actions := func(where object, only ...string) gjson.Result {
		return e.ask("textDocument/codeAction", object{"textDocument": document, "range": where, "context": object{"only": only}}).Get("result")
	}
	edited := func(action gjson.Result) string { return applyEdits(text, action.Get("edit.changes.*")) }

	offered := actions(lines(7, 8))
	e.expect("titles", offered.Get("#.title").Raw,
		`["Simplify use of strings.Index","Ignore S1003 here, and give a reason","Apply all safe fixes of qualitygate in this file"]`)
	fixed := strings.Replace(text, "strings.Index(cart, code) != -1", "strings.Contains(cart, code)", 1)
	e.expect("one fix", edited(offered.Get("0")), fixed)
	e.expect("all fixes", edited(actions(lines(0, 0), "source.fixAll").Get("0")), strings.Replace(fixed, " == true", "", 1))

	// The directive counts once it has its reason.
	ignoring := edited(offered.Get("1"))
	e.retype(priceFile, ignoring)
	e.expect("without a reason", e.published[e.uri(priceFile)].Get("diagnostics.#.code|@ugly").Raw, `["suppression","S1003","S1002","dupdetect","doccover"]`)
	e.expect("for the directive", actions(lines(7, 8), "quickfix").Raw, "[]")
	e.retype(priceFile, strings.Replace(ignoring, "S1003 ", "S1003 it reads better", 1))
	e.expect("with a reason", e.published[e.uri(priceFile)].Get("diagnostics.#").Raw, "3")

	// A fix that loses a comment says so, and one from before a type error is not offered.
	text = strings.ReplaceAll(strings.Replace(text, "paid == true", "paid == /* really */ true || paid == false", 1), "\n", "\r\n")
	e.retype(priceFile, text)
	offered = actions(lines(12, 13), "quickfix")
	e.expect("unsafe", fmt.Sprint(offered.Get("#.isPreferred"), offered.Get(`#(title%"*unsafe*")#|#`), offered.Get("1.edit.changes.*.0.newText").Raw), `[true] 1"\t//qualitygate:ignore S1002 \r\n"`)
	e.retype(priceFile, text+"var _ int = true")
	e.expect("stale", actions(lines(7, 8)).Get("#.kind").Raw, `["quickfix"]`)

	hover := func(line int) string {
		return e.ask("textDocument/hover", object{"textDocument": document, "position": object{"line": line, "character": 6}}).Get("result.contents.value").Str
	}
	if page := hover(18); !strings.HasPrefix(page, "# d") || !strings.Contains(page, "# doccover\n") || hover(1) != "" {
		t.Errorf("the hovers are %q and %q", page, hover(1))
	}

	format := func(text string) gjson.Result {
		e.change(priceFile, object{"text": text})
		return e.ask("textDocument/formatting", object{"textDocument": document})
	}
	const untidy = "package price\n\nfunc f( ) {\n\n\tprintln()\n}\n"
	e.expect("gofmt", applyEdits(untidy, format(untidy).Get("result")), "package price\n\nfunc f() {\n\n\tprintln()\n}\n")
	e.expect("with a syntax error", format("package price\nfunc (").Get("result").Raw, "[]")
	for _, config := range []string{"no: such key", "formatters: {enable: [golines]}"} {
		e.save(".qualitygate.yaml", config)
		e.expect(config, format(untidy).Get("error.code").Raw, "-32803")
	}
}

func TestTheServerFollowsTheDisk(t *testing.T) {
	e, text := openPrice(t)
	config := e.read(".qualitygate.yaml")

	// A bad config is shown once, on its line, and what was found stays.
	e.save(".qualitygate.yaml", config+"  skip: dupdetect\n")
	e.await(func(gjson.Result) bool { return e.diagnostics(".qualitygate.yaml") != "" })
	e.retype(priceFile, text)
	e.expect("under a bad config", fmt.Sprint(len(e.shown), " ", e.diagnostics(priceFile)), "1 "+inPrice)
	e.expect("its actions", e.ask("textDocument/codeAction", object{"textDocument": object{"uri": e.uri(priceFile)}}).Get("result").Raw, "[]")
	e.save(".qualitygate.yaml", config+"skip: [S1003]\n")
	e.until(".qualitygate.yaml", "")

	// So is one that it extends, wherever that is.
	shared := &editor{TB: t, dir: t.TempDir()}
	shared.save("shared.yaml", "[")
	e.save(".qualitygate.yaml", fmt.Sprintf("%sextends: [%q]\n", config, filepath.Join(shared.dir, "shared.yaml")))
	e.await(func(gjson.Result) bool { return len(e.shown) == 2 })
	shared.save("shared.yaml", "skip: [S1003]")
	e.await(func(gjson.Result) bool { return e.published[shared.uri("shared.yaml")].Get("diagnostics").Raw == "[]" })

	// Another package and the baseline change, as with the branch.
	e.save("cart/cart.go", "package cart\n")
	e.until(priceFile, "S1002 12:4-16, doccover 18:5-10")
	e.cli(e.dir, "baseline")
	e.save(".qualitygate.yaml", config+"skip: [S1003, S1002]\n")
	e.until(priceFile, "")

	// The last runs leave hints, which move with their function and go with an edit to it.
	e.cli(e.dir, "coverage", "./price")
	e.until(priceFile, "coverage 12:4-8, coverage 18:0-49, coverage 6:0-34")
	e.cli(e.dir, "mutate", "./price")
	e.await(func(gjson.Result) bool { return strings.Contains(e.diagnostics(priceFile), "mutant 13:") })
	e.retype(priceFile, strings.Replace(text, "return true", "return paid\n", 1))
	e.expect("after an edit", e.diagnostics(priceFile), "coverage 19:0-49, coverage 6:0-34")
	e.expect("severities", e.published[e.uri(priceFile)].Get("diagnostics.#.severity").Raw, "[4,4]")
}

func TestTheServerServesSeveralFoldersAndOutlivesBadMessages(t *testing.T) {
	t.Parallel()
	e := startEditor(t, t.TempDir(), t.TempDir(), "--golangci", "lint.yml", "--only", "gate", "--stdio")
	e.save("lint.yml", "version: '2'\n")
	e.open("early.go", "")
	e.expect("too early", e.ask("shutdown", nil).Get("error.code").Raw, "-32002")
	e.ask("initialize", object{"workspaceFolders": []object{{"uri": e.uri("one")}, {"uri": "other://host/two"}}})
	e.notify("$/setTrace", object{"value": "verbose"})
	e.notify("initialized", nil)

	for _, bad := range []string{"Content-Length: 1\r\n\r\n{", "Content-Type: text\r\n\r\n", "Content-Length: 2\r\n\r\n[1]"} {
		fmt.Fprint(e.in, bad)
		e.expect(bad, e.await(func(m gjson.Result) bool { return m.Get("error").Exists() }).Get("[id,error.code]").Raw, "[null,-32700]")
	}
	fmt.Fprintf(e.in, "Content-Length: %d\r\n\r\n", 97<<20)
	_, _ = io.WriteString(e.in, strings.Repeat(" ", 97<<20))
	e.send(object{"id": 999, "result": nil})
	e.notify("textDocument/didOpen", object{"textDocument": 1})
	e.change("one/unopened.go", object{"text": ""})
	e.open("one/notes.txt", "")
	e.expect("bad params", e.ask("textDocument/hover", object{"position": "here"}).Get("error.code").Raw, "-32602")
	e.expect("unknown", e.ask("initialize", nil).Get("error.code").Raw, "-32601")
	e.expect("not open", e.ask("textDocument/hover", object{"textDocument": object{"uri": "%"}}).Get("result").Raw, "null")
	e.expect("messages", fmt.Sprint(len(e.shown)), "5")

	for _, name := range []string{"two", "one"} {
		e.save(name+"/go.mod", "module example.com/"+name+"\n")
		e.save(name+"/a.go", "")
		e.open(name+"/a.go", "// Package a is small.\npackage a\n\nfunc F() {}\n")
	}
	e.checked("one/a.go", "all rules")
	e.expect("inside and outside", e.diagnostics("one/a.go")+"/"+e.diagnostics("two/a.go"), "doccover 3:5-6/")
	for _, method := range []string{"hover", "codeAction"} {
		e.expect(method, e.ask("textDocument/"+method, object{"textDocument": object{"uri": e.uri("two/a.go")}}).Get("result.0").Raw, "")
	}
	e.notify("workspace/didChangeWorkspaceFolders", object{"event": object{"added": []object{{"uri": e.uri("two")}}, "removed": []object{{"uri": e.uri("one")}}}})
	e.until("two/a.go", "doccover 3:5-6")
	e.expect("the removed folder", e.diagnostics("one/a.go"), "")
	e.open("two/_ignored/_a.go", "package a\n\nfunc F() {}\n")
	e.checked("two/_ignored/_a.go", "all rules")

	e.open("two/_hidden.go", "package a\n")
	e.checked("two/_hidden.go", "all rules")
	e.expect("no file of the package", e.ask("textDocument/codeAction", object{"textDocument": object{"uri": e.uri("two/_hidden.go")}}).Get("result").Raw, "[]")

	e.ask("shutdown", nil)
	e.expect("too late", e.ask("shutdown", nil).Get("error.code").Raw, "-32600")
	e.send(object{"method": "exit"})
	e.expect("the exit", fmt.Sprint(e.server.Wait()), "<nil>")
}

// randomEdit leaves code that compiles.
func randomEdit(random *rand.Rand, text string, step int) string {
	declarations := []string{
		"func Exported%d() {}", "func unused%d() {}", "// Same%d reports whether a is a.\nfunc Same%[1]d(a int) bool { return a == a }",
		"//qualitygate:ignore doccover it is plain\nfunc Plain%d() {}", "//qualitygate:ignore S1002 nothing is here\nvar _ = %d",
		"var _ = len(\"😀%d\") > 0 == true", "// Copy%d adds up.\nfunc Copy%[1]d(a []int, b int) (c int) {\n\tfor i, d := range a {\n\t\tif d > b && i > 0 {\n\t\t\tc += d - b\n\t\t}\n\t}\n\treturn c\n}",
	}
	parts := strings.Split(text, "\n\n")
	i := 2 + random.IntN(len(parts)-1)
	if i < len(parts) && !strings.Contains(parts[i], "Free") && !strings.Contains(parts[i], "Has") && random.IntN(2) == 0 {
		return strings.Join(slices.Delete(parts, i, i+1), "\n\n")
	}
	return strings.Join(slices.Insert(parts, i, fmt.Sprintf(declarations[random.IntN(len(declarations))], step)), "\n\n")
}

func TestTheServersFindingsEqualTheCLIsAfterRandomEdits(t *testing.T) {
	e, price := openPrice(t, "utf-8")
	texts := map[string]string{priceFile: price, "cart/cart.go": e.read("cart/cart.go")}
	e.open("cart/cart.go", texts["cart/cart.go"])
	saved := &editor{TB: t, dir: testenv.Unpack(t, editorTree)}

	random, compared := rand.New(rand.NewPCG(18, 0)), 0
	for step := range *editorEdits {
		name := []string{priceFile, "cart/cart.go"}[random.IntN(2)]
		texts[name] = randomEdit(random, texts[name], step)
		e.change(name, object{"text": texts[name][:random.IntN(len(texts[name]))]}) // as if half typed
		e.retype(name, texts[name])
		saved.save(name, texts[name])

		var got, want []string
		for _, d := range e.published[e.uri(name)].Get("diagnostics").Array() {
			got = append(got, fmt.Sprint(d.Get("range.start.line").Int()+1, d.Get("range.start.character").Int()+1, d.Get("code"), d.Get("message")))
		}
		report := e.cli(saved.dir, "--json", "./"+filepath.Dir(name))
		for _, f := range report.Get(`findings.#(file=="` + name + `")#`).Array() {
			want = append(want, fmt.Sprint(f.Get("line").Int(), f.Get("column").Int(), f.Get("rule"), f.Get("message")))
		}
		slices.Sort(got)
		slices.Sort(want)
		if diff := cmp.Diff(want, got); diff != "" || report.Get("errors").Raw != "[]" {
			t.Fatalf("edit %d: %s\n%s\n%s", step, report.Get("errors"), diff, texts[name])
		}
		compared += len(want)
	}
	t.Logf("%d findings were compared", compared)
}

func TestNeovimShowsAndFixesFindings(t *testing.T) {
	t.Parallel()
	script, err := filepath.Abs("testdata/editor.lua")
	testenv.Must(t, err)
	nvim := exec.CommandContext(t.Context(), testenv.Need(t, t.Name(), "nvim"), "--clean", "--headless", "-n", "-l", script)
	nvim.Dir = testenv.Unpack(t, editorTree)
	nvim.Env = append(os.Environ(), "QUALITYGATE_CACHE="+t.TempDir(), "XDG_STATE_HOME="+t.TempDir(), "XDG_CACHE_HOME="+t.TempDir())
	nvim.Stderr = os.Stderr
	out, err := nvim.Output()
	testenv.Must(t, err)

	const want = `opened: S1003 strings.Index(cart, code) != -1, S1002 paid == true, doccover Total
typed: doccover Open, S1003 strings.Index(cart, code) != -1, S1002 paid == true, doccover Total
fixed: doccover Open, doccover Total
`
	if diff := cmp.Diff(want, string(out)); diff != "" {
		t.Error(diff)
	}
}
