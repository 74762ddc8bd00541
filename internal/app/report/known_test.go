package report

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/browsertest"
	"github.com/lode/lode/internal/app/study"
)

func TestWhatIsKnownInABrowser(t *testing.T) {
	ligand := lode.Categories("ligand", "a", "b", "c", "like c"+markup, "like a")
	ligand.Descriptors = map[string][]float64{"a": {1}, "b": {5}, "c": {9}, "like c" + markup: {10}, "like a": {0}}
	var trials []lode.Trial
	for i, name := range []string{"c", "b", "a"} {
		trials = append(trials, lode.Trial{State: lode.Complete, Params: lode.Params{"ligand": lode.Text(name)}, Results: lode.Results{"loss": float64(i)}})
	}
	options := lessLoss
	options.LearnFrom = []lode.Earlier{lode.EarlierStudy("old"+markup, trials)}
	var page bytes.Buffer
	path := filepath.Join(t.TempDir(), "report.html")
	if err := Write(t.Context(), &page, subjectOf(t, study.Definition{Name: "known", Space: lode.Space{ligand}, Options: options}, trials)); err != nil {
		t.Fatal(err)
	} else if err := os.WriteFile(path, page.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	browsertest.Each(t, func(t *testing.T, browser *browsertest.Browser) {
		browser.Open("file://" + path)
		browser.Await("#earlier tbody", "old"+markup)
		browser.Await("#prospects tbody tr:first-child", "like c"+markup)
		if errors := browser.Errors(); len(errors) > 0 {
			t.Errorf("errors %q", errors)
		}
	})
}
