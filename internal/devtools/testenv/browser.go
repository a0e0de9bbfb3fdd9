package testenv

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// A Browser is a tab of headless Chromium, driven over its DevTools pipe.
type Browser struct {
	t        *testing.T
	commands *os.File
	replies  *bufio.Reader
	session  string
	calls    int
}

type object = map[string]any

// NewBrowser starts one for the test, which it skips where there is no chromium.
func NewBrowser(t *testing.T) *Browser {
	t.Helper()
	// The browser must not reach for the network, which a test may not have.
	args := strings.Fields(`--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
		--disable-component-update --disable-sync --remote-debugging-pipe`)
	//qualitygate:ignore coverage one run has one user
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it does not start as root otherwise
	}
	profile := t.TempDir()
	cmd := exec.CommandContext(t.Context(), Need(t, t.Name(), "chromium"), append(args, "--user-data-dir="+profile)...)

	in, commands, err := os.Pipe()
	Must(t, err)
	replies, out, err := os.Pipe()
	Must(t, err)
	cmd.ExtraFiles, cmd.Cancel, cmd.Stderr = []*os.File{in, out}, commands.Close, io.Discard
	Must(t, cmd.Start())
	in.Close()
	out.Close()
	t.Cleanup(func() {
		_ = cmd.Wait() // which, through stderr, also waits for its helpers
	})

	b := &Browser{t: t, commands: commands, replies: bufio.NewReader(replies)}
	tab := b.call("Target.createTarget", object{"url": "about:blank"}).Get("targetId").Str
	b.session = b.call("Target.attachToTarget", object{"targetId": tab, "flatten": true}).Get("sessionId").Str
	b.call("Page.enable", nil)
	b.call("Emulation.setFocusEmulationEnabled", object{"enabled": true})
	return b
}

func (b *Browser) call(method string, params object) gjson.Result {
	b.send(method, params)
	return b.await(fmt.Sprint("id=", b.calls))
}

func (b *Browser) send(method string, params object) {
	b.calls++
	command, err := json.Marshal(struct {
		ID      int    `json:"id"`
		Session string `json:"sessionId,omitempty"`
		Method  string `json:"method"`
		Params  object `json:"params,omitempty"`
	}{b.calls, b.session, method, params})
	Must(b.t, err)
	_, err = b.commands.Write(append(command, 0))
	Must(b.t, err)
}

// await reads up to the reply or the event that a gjson condition picks, and gives its result.
func (b *Browser) await(condition string) gjson.Result {
	for {
		text, err := b.replies.ReadString(0)
		Must(b.t, err)
		if reply := gjson.Get("["+strings.TrimSuffix(text, "\x00")+"]", "#("+condition+")"); reply.Exists() {
			return reply.Get("result")
		}
	}
}

// Open loads a file anew in a window of some width, at an address within it.
func (b *Browser) Open(path, fragment string, width int) {
	b.call("Emulation.setDeviceMetricsOverride", object{"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false})
	page := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: fmt.Sprint(b.calls)}
	b.send("Page.navigate", object{"url": page.String() + fragment})
	b.await(`method="Page.loadEventFired"`)
}

// Reload is the browser's button of that name.
func (b *Browser) Reload() {
	b.send("Page.reload", nil)
	b.await(`method="Page.loadEventFired"`)
}

// Back is the browser's button of that name, within one page.
func (b *Browser) Back() {
	b.Eval(`new Promise((done) => { addEventListener("popstate", done); history.back() })`)
}

// Eval gives the value of some JavaScript as text, or what it has thrown. It may use all(selector),
// and texts(selector) for the text of what is visible.
func (b *Browser) Eval(script string) string {
	const helpers = `const all = (selector) => [...document.querySelectorAll(selector)];
		const texts = (selector) => all(selector).filter((e) => e.checkVisibility()).map((e) => e.textContent.trim()).join(" | ");`
	reply := b.call("Runtime.evaluate", object{"expression": "{" + helpers + script + "}", "returnByValue": true, "awaitPromise": true})
	return cmp.Or(reply.Get("exceptionDetails.exception.description").Str, reply.Get("result.value").String())
}

// Press presses keys, such as "Tab", "Shift+Tab", "Enter" and "n".
func (b *Browser) Press(keys ...string) {
	for _, key := range keys {
		key, shifted := strings.CutPrefix(key, "Shift+")
		event := object{
			"key": key, "text": cmp.Or(map[string]string{"Tab": "\t", "Enter": "\r"}[key], key),
			"windowsVirtualKeyCode": map[string]int{"Tab": 9, "Enter": 13}[key], "modifiers": map[bool]int{true: 8}[shifted],
		}
		for _, event["type"] = range []string{"keyDown", "keyUp"} {
			b.call("Input.dispatchKeyEvent", event)
		}
	}
}
