package server

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/app/studyfile"
)

func TestWhatIsKnownComesInTheRequest(t *testing.T) {
	f := start(t)
	get[summary](f, "POST /v1/studies", `{"name": "s", "maximize": "y",
		"parameters": {"m": {"descriptors": {"A": [1, 5], "B": [2, null], "C": [8, 5], "D": [9, 5]}}},
		"learn_from": [{"name": "old", "trials": [
			{"params": {"m": "A"}, "state": "failed"}, {"params": {"m": "B"}, "results": {"y": 1}}, {"number": 2, "params": {"m": "D"}, "results": {"y": 7}}]}]}`)
	if asked := get[[]lode.Trial](f, "POST /v1/studies/s/ask", `{"count": 1}`); asked[0].Params["m"] != lode.Text("D") || asked[0].Policy != "earlier" {
		t.Errorf("asked %+v", asked)
	}
}

func TestNoFileIsReadForWhatIsKnown(t *testing.T) {
	f, folder := start(t), t.TempDir()
	table, path := filepath.Join(folder, "m.csv"), filepath.Join(folder, "s.yaml")
	for name, text := range map[string]string{table: "m,y\nA,1\nB,2\n", path: "maximize: y\nparameters: {m: {descriptors: m.csv}}\nlearn_from: m.csv\n"} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for location, keys := range map[string]string{
		"body.learn_from[0]":            `"parameters": {"m": {"values": ["A", "B"]}}, "learn_from": [%q]`,
		"body.parameters.m.descriptors": `"parameters": {"m": {"values": ["A", "B"], "descriptors": %q}}`,
		"body.parameters.n.descriptors": `"parameters": {"n": {"descriptors": %q}}`,
	} {
		f.refuses(f.send("POST /v1/studies", fmt.Sprintf(`{"name": "s", "maximize": "y", `+keys+`}`, table)), http.StatusUnprocessableEntity, location, "no file")
	}

	// A study that its own file created can be watched and told, but the server cannot choose for it.
	begun := must(study.Begin(t.Context(), f.db, study.DefinitionOf(must(studyfile.Load(path))), study.Refuse))
	must(begun.Ask(t.Context(), study.Batch{Count: 1}, ""))
	if told := get[lode.Trial](f, "POST /v1/studies/s/tell", `{"number": 0, "results": {"y": 3}}`); told.Params["m"] != lode.Text("B") {
		t.Errorf("told %+v", told)
	}
	if r := f.send("POST /v1/studies/s/ask", `{}`); !strings.Contains(r.body, "names m.csv") {
		t.Errorf("ask gave %s", r.body)
	}
}
