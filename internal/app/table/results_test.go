package table

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/lode/lode"
)

func TestSpellingsOfOneTable(t *testing.T) {
	tabs := strings.ReplaceAll(labCSV, ",", "\t")
	german := strings.NewReplacer(",", ";", ".", ",").Replace(labCSV)
	for name, text := range map[string]string{
		"clean":              labCSV,
		"byte-order mark":    utf8BOM + labCSV,
		"UTF-16 LE":          utf16(t, unicode.LittleEndian, tabs),
		"UTF-16 BE":          utf16(t, unicode.BigEndian, labCSV),
		"CRLF":               strings.ReplaceAll(labCSV, "\n", "\r\n"),
		"CR":                 strings.ReplaceAll(labCSV, "\n", "\r"),
		"bars":               strings.ReplaceAll(labCSV, ",", "|"),
		"semicolons":         strings.ReplaceAll(labCSV, ",", ";"),
		"decimal commas":     german,
		"declared separator": "sep=;\r\n" + german,
		"title":              "Screen 4, March, by temp;;;\n;;;\nyield;;;\n" + german,
		"empty rows":         "\n\n" + strings.ReplaceAll(labCSV, "\n", "\n,,,\n \n"),
		"padding":            strings.ReplaceAll(labCSV, ",", "\u00a0 , "),
		"case":               strings.ToUpper(labCSV),
		"decomposed accent":  strings.ReplaceAll(labCSV, "É", "E\u0301"),
		"escaped":            strings.ReplaceAll(labCSV, "-O2", "'-O2"),
		"short last row":     strings.TrimSuffix(labCSV, ",\n"),
		"joined files":       strings.Replace(labCSV, "1250", "# second day\ntemp,cycles,solvent,yield\n1250", 1),
		"numerals":           "temp,cycles,solvent,yield\n+2.05E1,300.0,DMF,45%\n−3.125,２,Éther,7.5 %\n\"1,250.0\",4,-O2,pending\n",
		"grouped":            "temp;cycles;solvent;yield\n20,5;300;DMF;45\n-3,125;2;Éther;7,5\n1\u202f250;4;-O2;\n",
		"quoted commas":      "temp,cycles,solvent,yield\n\"20,5\",300,DMF,45\n\"-3,125\",2,Éther,\"7,5\"\n1250,4,-O2,\n",
		"other columns": "shelf,yield,notes,solvent,cycles,temp,lode_yield_mean,notes\n1,45,5\" disc,DMF,300,20.5,1\n" +
			"2,7.5,\"two\nlines\",Éther,2,-3.125,2\n3,,,-O2,4,1250,3\n4,,not yet,,,,\n",
	} {
		t.Run(name, func(t *testing.T) { wantTrials(t, write(t, "r.csv", text), labSpace, "yield", labTrials) })
	}
}

func TestFaultsAreNamed(t *testing.T) {
	const header = "temp,cycles,solvent,yield\n"
	for text, message := range map[string]string{
		"":                                                           "r.csv: empty",
		"temp,cycles,solvent,yeild\n":                                `row 1: no column is named "yield"; the nearest is "yeild"`,
		"temp,cycles,solvent,yield,Yield\n":                          `columns 4 and 5 are both named "yield"`,
		header + "1,2,DMF,3\n\nhot,2,DMF,3\n":                        `r.csv, row 4, column "temp": "hot" is not a number`,
		header + "1,2,\"a\nb\",3\n0x10,2,DMF,3\n":                    `row 3, column "temp": "0x10" is not a number`,
		header + "1_0,2,DMF,3\n":                                     `"1_0" is not a number`,
		header + "nan,2,DMF,3\n":                                     `"nan" is not a finite number`,
		header + "1,,DMF,3\n":                                        `column "cycles": the cell is blank`,
		header + "1,2,,3\n":                                          `column "solvent": the cell is blank`,
		header + ",,,3\n":                                            `column "temp": the cell is blank`,
		header + "1,2,DMF,~5\n":                                      `"~5" is not a number; a result is a number, a limit`,
		header + "1,2,DMF,#DIV/0!\n":                                 "spreadsheet error #DIV/0!",
		header + "1,2,#N/A,3\n":                                      "spreadsheet error #N/A",
		header + "1,5,2,DMF,3\n":                                     "row 2: 5 cells under a header of 4",
		header + "1,2,DMF,\"3\n4,5,DMF,6\n":                          "row 2: cell 4 opens a quote",
		header + "1,2,\xc9ther,3\n":                                  `row 2: not UTF-8 text; save the file as "CSV UTF-8"`,
		header + "0.5,\"1,234\",DMF,3\n":                             `column "cycles": "1,234" is ambiguous: write 1234`,
		"temp;cycles;solvent;yield\n1;2;DMF;1,234\n":                 `"1,234" is ambiguous`,
		"temp;cycles;solvent;yield\n1;2;DMF;1.234\n":                 `"1.234" is ambiguous`,
		"temp;cycles;solvent;yield\n0,5;1.200;DMF;3\n":               `"1.200" is ambiguous`,
		"temp,cycles,solvent,yield,yield_se\n1,2,DMF,3,-1\n":         "cannot be negative",
		"temp,cycles,solvent,yield,lode_state\n1,2,DMF,3,done\n":     `"done" is not a state`,
		"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1":                           "old .xls workbook",
		"run," + header + "1,1,2,DMF,3\nTotal:,1,2,DMF,3\nSD,,,,0\n": `row 3: "Total:" looks like a summary`,
		`[{"results": {"yield": NaN}}]`:                              "item 1: not valid JSON, which has no NaN",
		"PK\x03\x04 and no more":                                     "damaged",
		`[{"params": {"temp": 1}}]`:                                  `item 1: params lacks "cycles"`,
		`[{"params": {"temp": "hot"}}]`:                              `"temp" must be a number`,
		`[{"results": {"yield": "high"}}]`:                           "results cannot be a JSON string",
		`[{"params": {"temp": 1, "cycles": 1, "solvent": "x"}}`:      "r.csv",
	} {
		trials, err := ReadResults(write(t, "r.csv", text), labSpace, only("yield"))
		wantInvalid(t, err, message)
		if trials != nil {
			t.Errorf("%q gave trials with its error", text)
		}
	}
}

func TestMissingFile(t *testing.T) {
	_, err := ReadResults(filepath.Join(t.TempDir(), "r.csv"), labSpace, only("yield"))
	wantInvalid(t, err, "r.csv: cannot be read")
	if !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("%v does not match fs.ErrNotExist", err)
	}
}

var oneReal = lode.Space{lode.Real("x", 0, 1)}

func atX(x float64) lode.Params { return lode.Params{"x": lode.Number(x)} }

func TestHeaderAloneIsEmptyHistory(t *testing.T) {
	wantTrials(t, write(t, "r.csv", "x;y"), oneReal, "y", []lode.Trial{})
}

func TestSummaryWordsMayBeValues(t *testing.T) {
	pooling := lode.Space{lode.Categories("pooling", "first", "mean")}
	points, err := ReadPoints(write(t, "p.csv", "pooling\nfirst\nmean\n"), pooling, "y")
	check(t, err)
	wantEqual(t, len(points), 2)
	points, err = ReadPoints(write(t, "p.csv", "pooling,x\nfirst,1\nsum,2\nlast,3\nmean,4\n"), oneReal, "y")
	check(t, err)
	wantEqual(t, len(points), 4)
}

func TestOutcomes(t *testing.T) {
	path := write(t, "r.csv", "x,y,y_se,mass\n1,3,0.5,9\n2,NaN,,\n3,-Inf,,\n4,Failed,,\n5,n/a,,\n6,canceled,,\n7,,0.5,\n8,1e999,,\n")
	wantTrials(t, path, oneReal, "y", []lode.Trial{
		{Number: 0, State: lode.Complete, Params: atX(1), Results: lode.Results{"y": 3, "y_se": 0.5}},
		{Number: 1, State: lode.Failed, Params: atX(2), Reason: "y is NaN"},
		{Number: 2, State: lode.Failed, Params: atX(3), Reason: "y is -Inf"},
		{Number: 3, State: lode.Failed, Params: atX(4), Reason: "marked as failed in the table"},
		{Number: 4, State: lode.Canceled, Params: atX(5)},
		{Number: 5, State: lode.Canceled, Params: atX(6)},
		{Number: 6, State: lode.Pending, Params: atX(7)},
		{Number: 7, State: lode.Failed, Params: atX(8), Reason: "y is 1e999"},
	})
}

func TestStatesAreRestored(t *testing.T) {
	path := write(t, "r.csv", "lode_number,x,y,mass,notes,lode_state,lode_reason,lode_score\n"+
		"7,1,3,9,dry,complete,,1\n8,2,,4,2,failed,'=boom,1\n9,3,5,,,pending,,1\n10,4,6,,,canceled,,1\n11,5,,,,running,,1\n")
	wantTrials(t, path, oneReal, "y", []lode.Trial{
		{Number: 7, State: lode.Complete, Params: atX(1), Results: lode.Results{"y": 3, "mass": 9}, Text: map[string]string{"notes": "dry"}},
		{Number: 8, State: lode.Failed, Params: atX(2), Results: lode.Results{"mass": 4}, Reason: "=boom", Text: map[string]string{"notes": "2"}},
		{Number: 9, State: lode.Complete, Params: atX(3), Results: lode.Results{"y": 5}},
		{Number: 10, State: lode.Canceled, Params: atX(4), Results: lode.Results{"y": 6}},
		{Number: 11, State: lode.Running, Params: atX(5)},
	})
}

func TestOptunaTable(t *testing.T) {
	path := write(t, "r.csv", ",number,value,datetime_start,duration,params_x,user_attrs_memory,state\n"+
		"0,0,0.25,2026-01-05 10:00:00.1,0 days 00:00:01,1,3.5,COMPLETE\n"+
		"1,1,,2026-01-05 10:00:01.1,0 days 00:00:01,2,,FAIL\n"+
		"2,2,0.7,2026-01-05 10:00:02.1,0 days 00:00:01,3,,PRUNED\n"+
		"3,3,,2026-01-05 10:00:03.1,,4,,RUNNING\n4,4,,,,,,WAITING\n")
	wantTrials(t, path, oneReal, "loss", []lode.Trial{
		{Number: 0, State: lode.Complete, Params: atX(1), Results: lode.Results{"loss": 0.25, "memory": 3.5}},
		{Number: 1, State: lode.Failed, Params: atX(2), Reason: "marked as failed in the table"},
		{Number: 2, State: lode.Pruned, Params: atX(3), Results: lode.Results{"loss": 0.7}},
		{Number: 3, State: lode.Running, Params: atX(4)},
	})
	draft, err := Describe(path, lode.Objective{})
	check(t, err)
	wantEqual(t, draft.Space, lode.Space{lode.Int("x", 1, 3)})
	wantEqual(t, draft.Objective, lode.Objective{Name: "value"})

	named := write(t, "r.csv", "number,values_loss,values_cost,params_x,state\n0,1,2,3,COMPLETE\n")
	wantTrials(t, named, oneReal, "cost", []lode.Trial{{State: lode.Complete, Params: atX(3), Results: lode.Results{"loss": 1, "cost": 2}}})
}

func TestNullInJSONIsNoResult(t *testing.T) {
	path := write(t, "r.json", `[{"number": 4.0, "params": {"x": 1}, "results": {"y": null}}]`)
	wantTrials(t, path, oneReal, "y", []lode.Trial{{Number: 4, State: lode.Pending, Params: atX(1)}})
}

func TestCategories(t *testing.T) {
	values := []lode.Value{lode.Text("CO"), lode.Text("Co"), lode.Text("Ni"), lode.Text("007"), lode.Text(""), lode.Number(1.5), lode.Bool(true)}
	for cell, want := range map[string]lode.Value{
		"Co": lode.Text("Co"), "  CO  ": lode.Text("CO"), "co": lode.Text("co"), "NI": lode.Text("Ni"), "Pd": lode.Text("Pd"),
		"7": lode.Text("007"), "": lode.Text(""), "1,50": lode.Number(1.5), "2": lode.Number(2),
		"TRUE": lode.Bool(true), "Yes": lode.Bool(true), "off": lode.Bool(false), "FALSCH": lode.Bool(false),
	} {
		points, err := ReadPoints(write(t, "p.csv", "c;run\n"+cell+";1\n"), lode.Space{{Name: "c", Values: values}}, "y")
		check(t, err)
		wantEqual(t, points, []lode.Params{{"c": want}})
	}
}

func TestPoints(t *testing.T) {
	for text, want := range map[string][]lode.Params{
		"x\n1.234\n7\n":                      {atX(1.234), atX(7)},
		"x\n0,5\n":                           {atX(0.5)},
		"x\n\"1,234\"\n\"1,234,567\"\n":      {atX(1234), atX(1234567)},
		"x;n\n1.234;1\n2.000,5;2\n":          {atX(1234), atX(2000.5)},
		"X,y_se,y\n0.5,0.1,what\n0.7,,\n":    {{"x": lode.Number(0.5), "y_se": lode.Number(0.1)}, atX(0.7)},
		"x,notes\n1.234,\"1,2\"\n2,a\n3,b\n": {atX(1.234), atX(2), atX(3)},
	} {
		points, err := ReadPoints(write(t, "p.csv", text), oneReal, "y")
		check(t, err)
		wantEqual(t, points, want)
	}
}

func TestLimits(t *testing.T) {
	full := "x\n" + strings.Repeat("1\n", maxRows)
	pool, err := ReadPool(write(t, "p.csv", full), oneReal, "y")
	check(t, err)
	wantEqual(t, len(pool.columns[0].codes), maxRows)
	_, err = ReadPoints(write(t, "p.csv", full+"1\n"), oneReal, "y")
	wantInvalid(t, err, "a million rows")

	_, err = ReadPoints(write(t, "p.csv", "x"+strings.Repeat(",", maxCells+1)), oneReal, "y")
	wantInvalid(t, err, "64 million cells")

	sparse := write(t, "p.csv", "x\n")
	check(t, os.Truncate(sparse, maxBytes+1))
	_, err = ReadPoints(sparse, oneReal, "y")
	wantInvalid(t, err, "256 MB")
}
