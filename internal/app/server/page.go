package server

import (
	"embed"
	"io"

	"github.com/lode/lode/internal/app/report"
)

var (
	//go:embed web/*.js
	web embed.FS
	//go:embed web/dashboard.css
	style string
	// scripts share one scope, within that of the report's views, in this order.
	scripts = []string{"connection.js", "controls.js", "changes.js", "trial.js", "batch.js", "study.js", "definition.js", "dashboard.js"}
)

func writePage(w io.Writer) error {
	var joined []byte
	for _, name := range scripts {
		script, err := web.ReadFile("web/" + name)
		if err != nil {
			return err
		}
		joined = append(joined, script...)
	}
	return report.WriteDashboard(w, style, "(() => {\n"+string(joined)+"})();\n")
}
