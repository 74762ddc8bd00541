//go:build slow

package report

import (
	"testing"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/study"
)

func testKnown(_ *testing.T, r *reader) {
	ligand := lode.Categories("ligand", "a", "b", "c", "like c"+markup, "like a")
	ligand.Descriptors = map[string][]float64{"a": {1}, "b": {5}, "c": {9}, "like c" + markup: {10}, "like a": {0}}
	var trials []lode.Trial
	for i, name := range []string{"c", "b", "a"} {
		trials = append(trials, lode.Trial{State: lode.Complete, Params: lode.Params{"ligand": lode.Text(name)}, Results: lode.Results{"loss": float64(i)}})
	}
	options := lessLoss
	options.LearnFrom = []lode.Earlier{lode.EarlierStudy("old"+markup, trials)}
	r.open(study.Definition{Name: "known", Space: lode.Space{ligand}, Options: options}, trials)
	r.sees("#earlier tbody", "old"+markup)
	r.sees("#prospects tbody tr:first-child", "like c"+markup)
}
