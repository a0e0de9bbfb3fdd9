// Package kit has what the HTML reports share: their look, their policy, and a script that
// keeps a page's view in its address.
package kit

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
)

var (
	//go:embed kit.css
	style string
	//go:embed kit.js
	script string
)

// Assets are what a page holds besides its content.
type Assets struct {
	Style  template.CSS
	Script template.JS
	// Policy lets the page load nothing, and run only that script.
	Policy string
}

// With puts a page's own style and script after the shared ones.
func With(ownStyle, ownScript string) Assets {
	hash := sha256.Sum256([]byte(script + ownScript))
	return Assets{
		Style: template.CSS(style + ownStyle), Script: template.JS(script + ownScript),
		Policy: "default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) + "'",
	}
}
