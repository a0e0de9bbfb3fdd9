package cli_test

import (
	"html"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/qualitygate/qualitygate/internal/cli"
	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
)

// visit uses the page as a reader would, and writes down what it shows.
const visit = `<script>
const seen = [];
const look = (step, selector) => seen.push(step + ": " + [...document.querySelectorAll(selector)].map(e => e.textContent).join(" | "));
const paths = "#tree tbody td:first-child";
look("cards", ".card strong");
look("by path", paths);
look("sums", "#tree tbody tr:first-child td");
headers[2].firstChild.click();
look("by branches", paths);
headers[2].firstChild.click();
look("reversed", paths);
$("#tree tbody button").click();
look("folded", paths);
$("#filter").value = "pri";
$("#filter").dispatchEvent(new Event("input"));
look("filtered", paths);
addEventListener("hashchange", () => {
  look("file", "#file:not([hidden]) h1");
  look("never ran", "#listing mark.missed");
  look("half taken", "#listing mark.partial");
  look("ignored", "#listing mark.ignored");
  look("gaps", "#listing .gap");
  dispatchEvent(new KeyboardEvent("keydown", { key: "n" }));
  $("#next").click();
  seen.push("second gap: line " + $(".current").dataset.line);
  document.body.replaceChildren(element("pre", {}, seen.join("\n")));
});
$("#tree tbody a").click();
</script>`

func TestCoveragePageInABrowser(t *testing.T) {
	dir := testenv.Unpack(t, "../../testdata/coverage/page.txtar")
	t.Chdir(dir)
	t.Setenv("QUALITYGATE_CACHE", t.TempDir())
	if code := cli.Main([]string{"qualitygate", "coverage", "--format", "html=page.html"}); code != 1 {
		t.Fatalf("exit code %d, want 1", code)
	}
	path := filepath.Join(dir, "page.html")
	page, err := os.ReadFile(path)
	testenv.Must(t, err)
	testenv.Must(t, os.WriteFile(path, append(page, visit...), 0o666))

	_, got, _ := strings.Cut(testenv.Browse(t, path), "<pre>")
	got, _, _ = strings.Cut(got, "</pre>")
	want, err := os.ReadFile("seen.txt")
	testenv.Must(t, err)
	if diff := cmp.Diff(string(want), html.UnescapeString(got)+"\n"); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}
