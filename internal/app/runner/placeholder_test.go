package runner

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/lode/lode"
)

func TestPlaceholders(t *testing.T) {
	attempt := Attempt{Trial: 7, Slot: 1, Params: lode.Params{
		"rate": lode.Number(1e-7), "size": lode.Number(2e6), "fast": lode.Bool(true),
		"flag": lode.Text(""), "tricky": lode.Text("{rate}"), "T (°C)": lode.Number(-4),
	}}
	for arg, want := range map[string][]string{
		"--rate={rate}":        {"--rate=0.0000001"},
		"{size}{fast}":         {"2000000true"},
		"{trial}/{slot}":       {"7/1"},
		"{T (°C)}":             {"-4"},
		"{{rate}} {{rtae}}":    {"{rate} {rtae}"},
		`{"a":{"b":{size}}}`:   {`{"a":{"b":2000000}}`},
		"{} {{other}} {print}": {"{} {{other}} {print}"},
		"{{.rate}} ${RATE}":    {"{{.rate}} ${RATE}"},
		"{tricky}":             {"{rate}"},
		"{flag}":               nil,
		"x{flag}":              {"x"},
		"":                     {""},
	} {
		if got, _ := (Command{Args: []string{arg}}).expand(attempt); !slices.Equal(got, want) {
			t.Errorf("%s became %q, want %q", arg, got, want)
		}
	}
}

func TestNearMisses(t *testing.T) {
	space := lode.Space{{Name: "rate"}, {Name: "x"}, {Name: "size"}, {Name: "batch_size"}}
	for arg, meant := range map[string]string{
		"{rat}": "rate", "--a={Rate}": "rate", "{ rate }": "rate", "{rtae}": "rate", "{X}": "x",
		"{trail}": "trial", "{batchsze}": "batch_size", "{batch-size}": "batch_size",
		"{rate} {x} {slot}": "", "{y}": "", "{time}": "", "{print $1}": "", "${RATE}": "", "{{rat}}": "",
		"{}": "", "a{2}": "", "{x*x}": "", "{.rate}": "", `{"rate": 1}`: "",
	} {
		err := Command{Args: []string{"program", arg}}.Check(space)
		if meant == "" && err != nil {
			t.Errorf("%s was refused: %v", arg, err)
		}
		if meant != "" && (!errors.Is(err, lode.ErrInvalid) || !strings.HasPrefix(err.Error(), "command.1: ") ||
			!strings.Contains(err.Error(), "did you mean {"+meant+"}?")) {
			t.Errorf("%s gave %v, want a hint of %s", arg, err, meant)
		}
	}
}

func TestBadVariables(t *testing.T) {
	for name, value := range map[string]string{"A": "{rat}", "B": "\x00", "C=D": "1", "": "1", "LODE_SLOT": "1"} {
		err := Command{Env: map[string]string{name: value}}.Check(lode.Space{{Name: "rate"}})
		if input, ok := errors.AsType[*lode.InputError](err); !ok || !slices.Equal(input.Path, []string{"env", name}) {
			t.Errorf("%q=%q gave %v", name, value, err)
		}
	}
}

func TestPowerShellLine(t *testing.T) {
	got := powerShellLine("my dir", []string{"A=$b=c"}, []string{"tool", "it's"})
	if want := `Set-Location -LiteralPath 'my dir'; ${env:A}='$b=c'; tool 'it''s'`; got != want {
		t.Errorf("got %s", got)
	}
	for want, args := range map[string][]string{
		`lode suggest C:\lab\study.yaml -n 8 --append`: {"lode", "suggest", `C:\lab\study.yaml`, "-n", "8", "--append"},
		`& 'Process' 0.5 '-Dx.y=1' 'a,b' '' '--' '$x'`: {"Process", "0.5", "-Dx.y=1", "a,b", "", "--", "$x"},
		`& 'my tool' '@a' '1kb'`:                       {"my tool", "@a", "1kb"},
	} {
		if got := powerShellLine("", nil, args); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestADanglingFlagIsRefused(t *testing.T) {
	space := lode.Space{
		{Name: "C", When: "on"}, {Name: "x"}, {Name: "unroll", Values: []lode.Value{lode.Text("-funroll-loops"), lode.Text("")}, When: "on"},
		{Name: "target", Values: []lode.Value{lode.Text("all"), lode.Text("")}},
	}
	for args, want := range map[string]string{
		"--C {C}": `"--C={C}"`, "-C {C}": `"-C{C}"`, "--set c={C}": `"--set=c={C}"`, "--C={C}": "", "--x {x}": "", "-O2 {C}": "", "--fast --C={C}": "",
		"--fast {unroll}": "", "{C}": "", "--C {{C}}": "", "-B {target}": "",
	} {
		c := Command{Args: []string{"program"}, Setup: append([]string{"program"}, strings.Fields(args)...)}
		if _, err := c.Ready(space); (err == nil) != (want == "") || err != nil && (!strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "setup.2: where C is")) {
			t.Errorf("%s gave %v", args, err)
		}
		if doubts := c.Doubts(space); (doubts != nil) != (args == "-B {target}") {
			t.Errorf("%s gave the warnings %q", args, doubts)
		}
	}
}

func TestABatchFileGetsNoCode(t *testing.T) {
	for path, want := range map[string]bool{`C:\a\job.bat`: true, "job.CMD": true, "job.bat .": true, "job.exe": false, "bat": false} {
		if isBatchFile("windows", path) != want || isBatchFile("linux", path) {
			t.Errorf("%q was misjudged", path)
		}
	}
	c := Command{Args: []string{"job.bat", "--s={s}", "%PATH%"}}
	for text, refused := range map[string]bool{"a&calc": true, "a|b": true, "a^b": true, "%OS%": true, ">x": true, `"`: true, "!OS!": true, "a\nb": true, `a b\c (d)`: false} {
		space := lode.Space{{Name: "s", Values: []lode.Value{lode.Text(text)}}, {Name: "unplaced", Values: []lode.Value{lode.Text("&")}}}
		if err := c.checkBatchValues(space); (err != nil) != refused {
			t.Errorf("%q gave %v", text, err)
		}
	}
}
