package server

import (
	"maps"
	"testing"

	"github.com/lode/lode"
)

func TestPlatesRepeatsAndLimits(t *testing.T) {
	f := start(t)
	get[summary](f, "POST /v1/studies", bowl)
	plate := get[[]lode.Trial](f, "POST /v1/studies/bowl/ask", `{"plate": "2x2", "copies": 2}`)
	if len(plate) != 4 || plate[3].Text["lode_well"] != "B2" || !maps.Equal(plate[2].Params, plate[3].Params) {
		t.Fatalf("the plate is %v", plate)
	}
	told := get[lode.Trial](f, "POST /v1/studies/bowl/tell", `{"number": 2, "results": {"loss": "≤0.5"}}`)
	if told.State != lode.Complete || told.Results["loss"] != 0.5 || told.Text["loss"] != "<=0.5" || told.Text["lode_well"] != "A2" {
		t.Errorf("the trial is %+v", told)
	}
	again := get[[]lode.Trial](f, "POST /v1/studies/bowl/ask", `{"repeat": ["best"]}`)
	if len(again) != 1 || !maps.Equal(again[0].Params, told.Params) {
		t.Errorf("the repeat is %v, of %v", again, told.Params)
	}
	f.refuses(f.send("POST /v1/studies/bowl/ask", `{"plate": "wide"}`), 422, "body.plate", "4x6")
	f.refuses(f.send("POST /v1/studies/bowl/tell", `{"number": 0, "results": {"loss": "low"}}`), 422, "body.results.loss", "<0.05")
}
