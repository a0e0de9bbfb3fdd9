package report_test

import (
	"crypto/sha256"
	"encoding/base64"
	"html"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/report"
)

// drive opens the report in a browser, runs a script there, and gives what that
// passed to say. The page's own policy holds, but for the script.
func drive(t *testing.T, r *report.Report, script string) []string {
	t.Helper()
	script = `{ const all = (selector) => [...document.querySelectorAll(selector)];
		const say = (...words) => document.body.appendChild(document.createElement("samp")).append(words.join(" "));` + script + "}"
	hash := sha256.Sum256([]byte(script))
	page := strings.Replace(render(t, r, "html"), "script-src ", "script-src 'sha256-"+base64.StdEncoding.EncodeToString(hash[:])+"' ", 1)
	path := filepath.Join(t.TempDir(), "report.html")
	testenv.Must(t, os.WriteFile(path, []byte(page+"<script>"+script+"</script>"), 0o666))
	var said []string
	for _, match := range regexp.MustCompile(`(?s)<samp>(.*?)</samp>`).FindAllStringSubmatch(testenv.Browse(t, path), -1) {
		said = append(said, html.UnescapeString(match[1]))
	}
	return said
}

func TestTheHTMLReportInABrowser(t *testing.T) {
	r := project(t, map[string]string{
		"a.go": "package a\r\nfunc F() {\r\n\tfor {\r\n\t\tif x {\r\n\t\t}\r\n\t}\r\n}\r\n",
		"b.go": "package a\nfunc G() {\n\tfor {\n\t\tif y {\n\t\t}\n\t}\n}\n",
	})
	f, g := at(r, "a.go", 2), at(r, "b.go", 2)
	f.EndLine, g.EndLine = 7, 7
	r.Findings = []finding.Finding{
		{Rule: "complexity", Place: f, Message: "F is complex", Related: []finding.Related{
			{Place: at(r, "a.go", 3), Message: "+1 for"}, {Place: at(r, "a.go", 4), Message: "+2 if"},
		}},
		{Rule: "dupdetect", Place: f, Symbol: "F", Message: "F is a copy", Related: []finding.Related{{Place: g, Symbol: "G"}}},
		{Rule: "doccover", Place: g, Message: "G has no comment"},
		{Rule: "doccover", Place: at(r, "sub/c.go", 1), Message: "H has no comment"},
	}
	got := drive(t, r, `
		const box = (node) => node.getBoundingClientRect(), area = (node) => box(node).width * box(node).height;
		const shown = () => all("summary span").filter((node) => node.checkVisibility()).map((node) => node.textContent);
		document.body.style.width = "1200px";
		say("verdict", all("#verdict")[0].textContent);
		const [root, sub] = all("#map a");
		say("tiles", Math.round(area(root) / area(sub)), "to 1");
		sub.click();
		say("target", all(":target h2")[0].textContent);
		const [left, right] = all("[data-rule=dupdetect] figure").map(box);
		say("side by side", left.top === right.top && left.right <= right.left);
		say("differing", all("[data-rule=dupdetect] tr.on th").map((node) => node.textContent));
		all("mark").forEach((node) => say(node.closest("tr").cells[0].textContent, node.parentNode.textContent.trim()));
		all("button[data-rule=doccover]")[0].click();
		say("by rule", shown());
		all("#search")[0].value = "SUB/ comment";
		all("#search")[0].dispatchEvent(new Event("input"));
		say("by words", shown(), all("#shown")[0].value, all("#map a.off").length, "dimmed");
		all("#collapse")[0].click();
		all("#expand")[0].click();
		say("open", all("details[open]").length);
		say("requests", performance.getEntriesByType("resource").length);`)
	want := []string{
		"verdict FAIL", "tiles 3 to 1", "target sub 1 finding", "side by side true", "differing 2,4", "3 for {+1 for", "4 if x {+2 if",
		"by rule G has no comment,H has no comment", "by words H has no comment 1 of 4 shown 1 dimmed", "open 1", "requests 0",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestSourceTextIsTextInABrowser(t *testing.T) {
	got := drive(t, quoting(t, hostile), `
		say(all("img").length, all("h1").length, all("script").length, all("[onerror]").length);
		say(all("#shown")[0].value);
		say(all("[data-rule=complexity] summary span")[0].textContent);
		say(all("[data-rule=complexity] td i")[0].textContent.slice(0, 46));`)
	want := []string{"0 1 2 0", "12 of 12 shown", report.Inline(hostile), "// </script><img src=x onerror=alert(1)> ]]> &"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
