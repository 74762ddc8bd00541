// Package report describes a study and its model, and makes the pages that show them.
//
// Figures and verdicts are worked out here, as a [History] and a [Belief]. The scripts
// in web draw them, for a saved report and for the dashboard alike.
package report

import (
	"context"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
	"strings"
)

//go:embed web
var web embed.FS

// viewScripts share one scope, in this order.
var viewScripts = []string{
	"lib/d3.min.js", "lib/plot.umd.min.js",
	"elements.js", "charts.js", "roles.js", "answer.js", "simplified.js", "progress.js", "front.js", "curves.js", "failures.js", "trust.js", "model.js", "slices.js",
	"room.js", "posterior.js", "whatif.js", "contour.js", "known.js", "parallel.js", "table.js", "page.js",
}

type contents struct {
	History History `json:"history"`
	Belief  Belief  `json:"belief"`
}

// Write writes the report on a study: one page that needs no other file and makes no request.
func Write(ctx context.Context, w io.Writer, subject Subject) error {
	history, err := Describe(subject)
	if err != nil {
		return err
	}
	belief, err := Analyze(ctx, subject)
	if err != nil {
		return err
	}
	return writePage(w, subject.Name+" · lode report", "'none'", &contents{history, belief}, "", joinAssets("report.js"))
}

// WriteDashboard writes a page with the views, and with a style and a script that fetch a History and a Belief from its own server.
func WriteDashboard(w io.Writer, style, script string) error {
	return writePage(w, "lode", "'self'", nil, style, script)
}

// writePage lets the browser run the page's own script alone, and connect only to the given source.
func writePage(w io.Writer, title, connect string, report *contents, style, script string) error {
	page, err := template.ParseFS(web, "web/page.html")
	if err != nil {
		return err
	}
	// Lines end as a browser ends them before it hashes a script, whatever a checkout did to them.
	script = strings.ReplaceAll(joinAssets(viewScripts...)+script, "\r\n", "\n")
	hash := sha256.Sum256([]byte(script))
	return page.Execute(w, struct {
		Title, Policy, Licenses string
		Style                   template.CSS
		Script                  template.JS
		Report                  *contents
	}{
		Title: title,
		Policy: "default-src 'none'; script-src 'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) +
			"'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'; connect-src " + connect,
		Licenses: joinAssets("lib/plot.LICENSE", "lib/d3.LICENSE", "lib/bundled.LICENSE"),
		Style:    template.CSS(joinAssets("style.css") + style), Script: template.JS(script), Report: report,
	})
}

func joinAssets(names ...string) string {
	var joined strings.Builder
	for _, name := range names {
		text, err := web.ReadFile("web/" + name)
		if err != nil {
			panic(err) // It is embedded.
		}
		joined.Write(text)
		joined.WriteByte('\n')
	}
	return joined.String()
}
