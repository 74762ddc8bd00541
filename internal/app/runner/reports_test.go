package runner

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/lode/lode"
)

var echoed = lode.Params{"rate": lode.Number(0.1), "max loss": lode.Number(3)}

// readOutput feeds output to the parser in writes of the given size.
func readOutput(output string, size int, measured lode.Results, objectives ...string) (lode.Results, string) {
	outcome := readFor(Command{Objectives: objectives}, output, size, measured)
	return outcome.Results, outcome.Failure
}

func readFor(c Command, output string, size int, measured lode.Results) Outcome {
	reader := &lineReader{reports: newReports(c, Attempt{Params: echoed})}
	for piece := range slices.Chunk([]byte(output), size) {
		_, _ = reader.Write(piece)
	}
	reader.endLine()
	return reader.reports.conclude(measured, nil)
}

var readable = []struct {
	output string
	want   lode.Results
}{
	{"loss=.5\n", lode.Results{"loss": 0.5}},
	{"loss=-2E+3", lode.Results{"loss": -2000}},
	{"\uFEFFloss=1\r\n", lode.Results{"loss": 1}},
	{"epoch=1,loss=2;acc=0.5\tlr=1e-3 done", lode.Results{"epoch": 1, "loss": 2, "acc": 0.5, "lr": 0.001}},
	{"loss=2,3x=4", lode.Results{"loss": 2}},
	{"\x1b[1;32mloss\x1b[0m=\x1b[31m0.25\x1b(B\x1b[m\x1b]0;loss=9\a\n", lode.Results{"loss": 0.25}},
	{"loss=3\rloss=2\rloss=1\r", lode.Results{"loss": 1}},
	{"loss=mse\nloss=nan\nloss=4\nbye\n", lode.Results{"loss": 4}},
	{"loss=1 val_loss=2 train/loss=3 --loss=4 a=loss=5", lode.Results{"loss": 1, "val_loss": 2, "train/loss": 3}},
	{"loss=1 loss_se=0.1 Loss=7", lode.Results{"loss": 1, "loss_se": 0.1}},
	{"loss=1 max loss=3 rate=0.1 RATE=0.1 trial=4 slot=0 lode_state=1", lode.Results{"loss": 1}},
	{"a=1 b=1 loss=1 a=inf b=oops c=nan loss_se=nan", lode.Results{"loss": 1}},
	{` {"loss": 1e-3, "note": "x loss=9 y", "deep": {"loss": 8}, "top 1": 2}`, lode.Results{"loss": 0.001, "top 1": 2}},
	{`{"loss": 2, "norm": NaN, "low": -Infinity, "text": "NaN"}`, lode.Results{"loss": 2}},
	{"{\"loss\": 2}\nloss=3", lode.Results{"loss": 3}},
	{"{ not json, loss=3 }", lode.Results{"loss": 3}},
	{"steps=5\n 0.125 \n\n", lode.Results{"loss": 0.125, "steps": 5}},
	{"loss=1\n42\n", lode.Results{"loss": 1}},
}

func TestReportsAreReadExactly(t *testing.T) {
	for _, c := range readable {
		for _, size := range []int{1, 4096} {
			if got, failure := readOutput(c.output, size, nil, "loss"); !maps.Equal(got, c.want) {
				t.Errorf("%q gave %v %q, want %v", c.output, got, failure, c.want)
			}
		}
	}
}

func TestEachFailureHasItsOwnReason(t *testing.T) {
	for output, want := range map[string]string{
		"loss=0.8\nloss=nan":           `loss was reported as "nan", which is not a finite number`,
		"loss=0.8\n{\"loss\": NaN}":    `loss was reported as "NaN", which is not a finite number`,
		"loss=0.8\n{\"loss\": null}":   `loss was reported as "null", which is not a finite number`,
		"loss=0.8\nloss=":              `loss was reported as "", which is not a finite number`,
		"loss=1e999":                   `loss was reported as "1e999", which is not a finite number`,
		"loss=12ms":                    `loss was reported as "12ms", which is not a finite number`,
		"-inf":                         `loss was reported as "-inf", which is not a finite number`,
		`{"loss": "0.5"}`:              `loss was reported as the text "0.5"; print the number without quotes`,
		"loss=0,5":                     `loss was reported as "0,5"; print it with a decimal point and no commas`,
		"loss=1,234.5, acc=1":          `loss was reported as "1,234.5"; print it with a decimal point and no commas`,
		"loss=1 loss_se=-1":            "loss_se is -1, but a standard deviation cannot be negative",
		"val_loss=2":                   "loss was not reported, only val_loss",
		"0.5\nloss: 0.5":               `loss was not reported as loss=NUMBER; the last line of output was "loss: 0.5"`,
		"\n":                           "loss was not reported: standard output was empty",
		"1" + strings.Repeat("0", 600): "loss was not reported as",
		"loss=0." + strings.Repeat("0", 600) + "x": "loss was reported as",
	} {
		if got, failure := readOutput(output, 7, nil, "loss"); got != nil || !strings.HasPrefix(failure, want) {
			t.Errorf("%.40q gave %v %q, want %q", output, got, failure, want)
		}
	}
}

func TestObjectiveMayHaveAnyName(t *testing.T) {
	for _, name := range []string{"Yield (%)", "a=b", "p99, ms", "5th", "µs[0]"} {
		got, failure := readOutput("run 1: "+name+"=80; "+name+"_se=2", 3, nil, name)
		if want := (lode.Results{name: 80, name + "_se": 2}); !maps.Equal(got, want) {
			t.Errorf("%s gave %v %q", name, got, failure)
		}
	}
}

func TestBareNumberNeedsOneObjective(t *testing.T) {
	if got, failure := readOutput("time=1\n7", 9, nil, "time", "size"); failure != "size was not reported, only time" {
		t.Errorf("got %v %q", got, failure)
	}
}

func TestBareNumberIsTheOneResultThatLodeCannotMeasure(t *testing.T) {
	for _, command := range []Command{
		{Objectives: []string{"wall_seconds", "bytes"}},
		{Objectives: []string{"wall_seconds"}, Required: []string{"bytes"}},
		{Objectives: []string{"bytes"}, Required: []string{"wall_seconds"}},
	} {
		if got := readFor(command, "7", 1, lode.Results{"wall_seconds": 1}); !maps.Equal(got.Results, lode.Results{"wall_seconds": 1, "bytes": 7}) {
			t.Errorf("%+v gave %+v", command, got)
		}
	}
}

func TestMeasurementsYieldToReportsButNotToBareNumbers(t *testing.T) {
	measured := lode.Results{"wall_seconds": 1, "cpu_seconds": 2}
	got, _ := readOutput("cpu_seconds=5\n1234\n", 9, measured, "wall_seconds")
	if want := (lode.Results{"wall_seconds": 1, "cpu_seconds": 5}); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestLongLines(t *testing.T) {
	outputs := []string{
		strings.Repeat("#", 1<<20) + "\nloss=0.125",
		strings.Repeat("=", 1<<20) + " loss=0.125\n",
		`{"log": "` + strings.Repeat("x", 1<<20) + `", "loss": 0.125}`,
		"loss=0.125 " + strings.Repeat("#", 3*longestLine),
	}
	const report = " \x1b[1mloss=0.125\x1b[0m val_loss=nan "
	for _, cut := range []int{longestLine, longestLine - overlap, longestLine - 2*overlap} {
		for before := 0; before < len(report); before += 3 {
			outputs = append(outputs, strings.Repeat("#", cut-before)+report+strings.Repeat("#", 3*overlap))
		}
	}
	for i, output := range outputs {
		if got, failure := readOutput(output, 32<<10, nil, "loss"); !maps.Equal(got, lode.Results{"loss": 0.125}) {
			t.Errorf("output %d gave %v %q", i, got, failure)
		}
	}
}

func TestMemoryIsBounded(t *testing.T) {
	reader, errorOutput := &lineReader{reports: newReports(Command{Objectives: []string{"loss"}}, Attempt{})}, &tail{}
	for i := range 10_000 {
		text := fmt.Appendf(nil, "name%d=%d %s", i, i, strings.Repeat("é", 300))
		_, _ = reader.Write(text)
		_, _ = reader.Write([]byte(" "))
		_, _ = errorOutput.Write(text)
	}
	_, _ = reader.Write([]byte("loss=1"))
	_, _ = errorOutput.Write([]byte("\x1b[31mthe end\x00\n"))
	reader.endLine()
	if got := reader.reports.conclude(nil, nil).Results; len(got) != mostSideResults+1 || got["loss"] != 1 || cap(reader.line) > 2*longestLine {
		t.Errorf("kept %d results, loss %v and a line of %d bytes", len(got), got["loss"], cap(reader.line))
	}
	if text := errorOutput.String(); len(text) > longestKept+10 || !utf8.ValidString(text) || !strings.HasSuffix(text, "éthe end") {
		t.Errorf("kept %d bytes that end in %q", len(text), text[len(text)-20:])
	}
}

func TestAnyFloatSurvivesPrinting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.Float64().Draw(t, "value")
		text := strconv.FormatFloat(want, rapid.SampledFrom([]byte("efgE")).Draw(t, "format"), -1, 64)
		form := rapid.SampledFrom([]string{"loss=%s", "a=1,loss=%s,b=2\r\n", `{"loss":%s}`, "%s\n"}).Draw(t, "form")
		got, failure := readOutput(fmt.Sprintf(form, text), rapid.IntRange(1, 50).Draw(t, "size"), nil, "loss")
		if failure != "" || got["loss"] != want {
			t.Fatalf("%s gave %v %q", text, got, failure)
		}
	})
}

func FuzzResults(f *testing.F) {
	for _, c := range readable {
		f.Add(c.output, uint8(2))
	}
	f.Fuzz(func(t *testing.T, output string, size uint8) {
		got, failure := readOutput(output, int(size)+1, nil, "loss")
		if whole, wholeFailure := readOutput(output, math.MaxInt32, nil, "loss"); !maps.Equal(got, whole) || failure != wholeFailure {
			t.Fatalf("in pieces: %v %q; whole: %v %q", got, failure, whole, wholeFailure)
		}
		if _, has := got["loss"]; has == (failure != "") || !utf8.ValidString(failure) {
			t.Fatalf("results %v with failure %q", got, failure)
		}
		var back lode.Results
		if data, err := json.Marshal(got); err != nil || json.Unmarshal(data, &back) != nil || !maps.Equal(got, back) {
			t.Fatalf("%v does not survive JSON: %v", got, err)
		}
		if got, failure := readOutput(output+"\nloss=7 loss_se=1", 64, nil, "loss"); got["loss"] != 7 {
			t.Fatalf("the last report lost: %v %q", got, failure)
		}
	})
}
