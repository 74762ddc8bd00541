package table

import (
	"errors"
	"reflect"
	"slices"
	"testing"

	"github.com/lode/lode"
)

func FuzzTable(f *testing.F) {
	f.Add([]byte(labCSV))
	f.Add([]byte("sep=;\r\nTitle\r\ntemp;cycles;solvent;yield;lode_state\r\n1.234,5;2;\"a\nb\";45%;failed\r\n"))
	f.Add([]byte("number\tvalue\tparams_temp\tparams_cycles\tparams_solvent\tstate\r0\t1\t2\t3\t'=x\tFAIL\r"))
	f.Add([]byte(`[{"params": {"temp": 1, "cycles": 2, "solvent": true}, "results": {"yield": 3}}]`))
	f.Fuzz(checkAnyFile)
}

// FuzzWorkbook varies a sheet's XML, since a change to the archive's bytes only fails its checksum.
func FuzzWorkbook(f *testing.F) {
	workbook, err := encode("r.xlsx", "", queryFor(labSpace, only("yield")).names(), nil)
	check(f, err)
	const start = `<row r="2"><c r="A2"><v>1.5</v></c><c r="B2" s="1"><f>1+1</f><v>2</v></c>`
	f.Add(start + `<c r="C2" t="s"><v>1</v></c><c r="D2" t="e"><v>#N/A</v></c></row></sheetData>`)
	f.Add(start + `<c r="C2" t="inlineStr"><is><t>DMF</t></is></c><c r="E2" t="b"><v>1</v></c></row></sheetData>` +
		`<mergeCells><mergeCell ref="C2:D3"/></mergeCells>`)
	f.Fuzz(func(t *testing.T, xml string) {
		checkAnyFile(t, []byte(editSheet(t, string(workbook), "</sheetData>", xml)))
	})
}

// checkAnyFile holds that a file is either refused as bad input or read, and that a
// table which is read takes more rows without a change to the earlier ones.
func checkAnyFile(t *testing.T, data []byte) {
	refused := func(err error) bool {
		if err != nil && !errors.Is(err, lode.ErrInvalid) {
			t.Fatalf("%v is not reported as bad input", err)
		}
		return err != nil
	}
	_, err := parseJSON("r", data, labSpace, queryFor(labSpace, only("yield")))
	refused(err)
	f := File{"r", data}
	_, err = f.Describe("", lode.Objective{})
	refused(err)
	before, err := f.Results(labSpace, only("yield"))
	if refused(err) {
		return
	}
	extended, err := f.Append(labSpace, only("yield"), suggesting(labTrials[1].Params, labTrials[2].Params))
	if refused(err) {
		return
	}
	after, err := File{"r", extended.Data}.Results(labSpace, only("yield"))
	check(t, err)
	for _, trial := range before {
		if !slices.ContainsFunc(after, func(other lode.Trial) bool { return reflect.DeepEqual(trial, other) }) {
			t.Errorf("%+v is not among %+v", trial, after)
		}
	}
}
