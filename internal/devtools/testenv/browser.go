package testenv

import (
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Browse opens an HTML file in headless Chromium, and gives the document once its
// scripts have run. It skips the test where there is no chromium.
func Browse(t *testing.T, path string) string {
	t.Helper()
	// The browser must not reach for the network, which a test may not have.
	args := strings.Fields(`--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
		--disable-component-update --disable-sync --virtual-time-budget=5000 --dump-dom`)
	//qualitygate:ignore coverage one run has one user
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it does not start as root otherwise
	}
	page := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	args = append(args, "--user-data-dir="+t.TempDir(), page.String())
	document, err := exec.CommandContext(t.Context(), Need(t, t.Name(), "chromium"), args...).Output()
	Must(t, err)
	return string(document)
}
