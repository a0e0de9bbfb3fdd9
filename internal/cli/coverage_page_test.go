package cli_test

import (
	"path/filepath"
	"testing"

	"github.com/qualitygate/qualitygate/internal/cli"
	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
)

func TestCoveragePageInABrowser(t *testing.T) {
	dir := testenv.Unpack(t, "../../testdata/coverage/page.txtar")
	t.Chdir(dir)
	t.Setenv("QUALITYGATE_CACHE", t.TempDir())
	if code := cli.Main([]string{"qualitygate", "coverage", "--per-test", "--format", "html=page.html"}); code != 1 {
		t.Fatalf("exit code %d, want 1", code)
	}

	b, page := testenv.NewBrowser(t), filepath.Join(dir, "page.html")
	sees := func(script, want string) {
		t.Helper()
		if got := b.Eval(script); got != want {
			t.Errorf("%s\n got: %s\nwant: %s", script, got, want)
		}
	}
	click := func(selector string) { b.Eval(`const e = all("` + selector + `")[0]; e.focus(); e.click()`) }
	const paths, price = `texts("#tree td:first-child")`, "prix d'été & co.go"

	b.Open(page, "", 1280)
	sees(`texts(".card strong")`, "60% | 50% | 66.66% | 60%")
	sees(paths, "cart/ | cart.go | "+price+" | main.go")
	click("#tree th:nth-child(2) button")
	sees(paths, "main.go | cart/ | "+price+" | cart.go")
	click("[name=flat]")
	click("#tree th:nth-child(2) button")
	b.Reload()
	sees(paths+` + location.hash`, "cart/cart.go | cart/"+price+" | main.go#?sort=-lines&flat=1")
	b.Back()
	b.Back()
	sees(paths+` + all("[name=flat]")[0].checked`, "main.go | cart/ | "+price+" | cart.gofalse")

	// Folding keeps the focus, and the figures follow a filter in any case.
	click("#tree td button")
	sees(paths+` + " " + document.activeElement.textContent`, "main.go | cart/ cart/")
	b.Press("/", "P", "R", "I")
	sees(`texts("#shown, .card strong, #tree a")`, "1 of 3 files | 66.66% | 50% | 100% | 66.66% | "+price)

	click("#tree a")
	sees(`texts("nav h1, #position")`, "cart/"+price+" | 3 gaps")
	sees(`texts("#listing mark.missed, #listing mark.ignored")`, "return |  | 1 | defer |  | func | ()")
	sees(`texts("[data-line='5'] .gap")`, `code == "</template><script>document.write(1)</script>" was never true, so 1 statement never ran`)
	click(".tests")
	sees(`texts(".line li")`, "TestCart example.com/shop/cart")

	// Of two gaps on a line, one is current, and its address leads back to it.
	b.Press("n", "n", "n")
	b.Reload()
	sees(`texts("#position, .gap.current") + location.hash.match(/:[\d:]+/)`, "gap 3 of 3 | len(code) > 9 was never true:6:2")
	b.Press("p", "p", "p")
	sees(`texts("#position")`, "gap 3 of 3")
	b.Open(page, "#cart/cart.go:3", 1280)
	sees(`texts(".line.current")`, "func Size() int { return 1 }1 test")
	b.Open(page, "#./", 1280)
	sees(paths, "main.go")

	for _, width := range []int{390, 768, 1280} {
		b.Open(page, "", width)
		b.Press("Tab")
		sees(`document.activeElement.name + (document.activeElement.offsetWidth >= 200)`, "qtrue")
		sees(`document.documentElement.scrollWidth <= innerWidth && all("#tree :is(th, td)").every((e) => e.scrollWidth <= e.clientWidth)`, "true")
		sees(`all("#tree small").every((e) => {
			const a = e.previousSibling.getBoundingClientRect(), b = e.getBoundingClientRect();
			return !b.width || a.right <= b.left || a.bottom <= b.top })`, "true")
		click("#tree a[href*=prix]")
		b.Press("n")
		sees(`document.documentElement.scrollWidth <= innerWidth && document.activeElement.getBoundingClientRect().top >= all("nav")[0].getBoundingClientRect().bottom`, "true")
	}
}
