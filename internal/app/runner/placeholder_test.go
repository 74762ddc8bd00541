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
	if want := `Set-Location -LiteralPath 'my dir'; ${env:A}='$b=c'; & 'tool' 'it''s'`; got != want {
		t.Errorf("got %s", got)
	}
}
