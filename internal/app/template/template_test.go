package template

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	"github.com/lode/lode"
)

func fill(path, text string, values map[string]Value) (string, error) {
	t, err := Parse(path, text, []string{"s", "n", "real", "list", "none", "gone"})
	if err != nil {
		return "", err
	}
	return t.Fill(values)
}

func fromJSON(text string) (v Value) {
	_ = json.Unmarshal([]byte(text), &v.Value)
	return v
}

var someValues = map[string]Value{
	"s": {Value: lode.Text("no")}, "n": {Value: lode.Number(64)}, "real": {lode.Number(1), true}, "list": fromJSON(`[1e-5, {"a:b": true}]`), "none": fromJSON("null"),
}

func TestFill(t *testing.T) {
	for _, test := range [][3]string{
		{"a.json.in", `{"a": {s}, "b": "{s}{real}", "c": {real}, "d": {list}, "e": {none}, "f": {gone}, "g": 1e-{n}}`,
			`{"a": "no", "b": "no1", "c": 1.0, "d": [0.00001,{"a:b":true}], "e": null, "f": null, "g": 1e-64}`},
		{"a.yaml", "a: {s} # it's {n}\nb: {n}MB\nc: {gone}\nd: {x: {real}, y: {gone}}\ne: runs/{s}-{n}\nf: ${n} {{n}}\n",
			"a: \"no\" # it's 64\nb: 64MB\nd: {x: 1.0, y: null}\ne: \"runs/no-64\"\nf: ${n} {n}\n"},
		{"a.yml.tmpl", "- a: {gone}\n  b: 1\n- {gone}\n- |\n  x {s}\n  y {gone}\n---\nz: '{gone}'\n", "- a: null\n  b: 1\n- |\n  x no\n---\n"},
		{"a.yaml", "\uFEFFa: {gone}\r\nb: {n}\r\n", "\uFEFFb: 64\r\n"},
		{"a.toml", "a = {s} # it's\nb = {list}\nc = {none}\nd = \"{gone}\"\ne = [{n}, {real}]\n", "a = \"no\" # it's\nb = [0.00001,{\"a:b\" = true}]\ne = [64, 1.0]\n"},
		{"postgresql.conf.in", "# it's {gone}\na = {n}MB\nb = '{s}'\nc = {gone}\nd = {real}", "# it's \na = 64MB\nb = 'no'\nd = 1"},
		{"a.xml", "<a b='{list}'/>", "<a b='[0.00001,{&#34;a:b&#34;:true}]'/>"},
		{"a.h.in", "#define A {n}\n#define B {gone}\nint f() { return {{n}}; }", "#define A 64\nint f() { return {n}; }"},
	} {
		if got, err := fill(test[0], test[1], someValues); got != test[2] || err != nil {
			t.Errorf("%s: %q became %q, %v", test[0], test[1], got, err)
		}
	}
}

func TestWhatWouldNotStayOneValueIsRefused(t *testing.T) {
	for _, test := range [][4]string{
		{"a.ini", "\na = {s}", "x\nb = 2", "line 2: s="}, {"a.ini", "a = {s}", "x ; y", "comment"}, {"a.conf", "a = '{s}'", "it's", "quote"},
		{"a.properties", "a = {s}", `x\`, "backslash"}, {"a.toml", "a = '{s}'", "it's", "double"}, {"a.json", `{"a": x{s}}`, "y", "part"},
		{"a.toml", "a = [1, {gone}]", "", "line of its own"}, {"a.toml", "a = [1, {none}]", "", "no null"}, {"a.ini", "a = {s} {gone}", "", "line of its own"},
		{"a.yaml", "a: [{s}", "", "not YAML"}, {"a.yaml", "a\x00:\x00", "", "UTF-8"},
	} {
		if got, err := fill(test[0], test[1], map[string]Value{"s": {Value: lode.Text(test[2])}, "none": someValues["none"]}); err == nil || !strings.Contains(err.Error(), test[3]) {
			t.Errorf("%q gave %q, %v", test, got, err)
		}
	}
}

func TestAnyTextReadsBackAsItself(t *testing.T) {
	pieces := []string{`"`, "'", `\`, "\n", "\r", "\t", " ", "#", ": ", ",", "{", "}", "]", "- ", "*", "&", "!", "=", "null", "1", "true", "é", "😀", "\x7f", "\u0085", "\u2028", "{n}", "\uFEFF"}
	rapid.Check(t, func(t *rapid.T) {
		s := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 5).Draw(t, "pieces"), "")
		want := map[string]any{"a": s, "b": "x" + s + "y", "c": []any{s, "p/" + s}, "z": "end"}
		for path, test := range map[string]struct {
			text string
			read func([]byte, any) error
		}{
			"a.json": {`{"a": {s}, "b": "x{s}y", "c": ["{s}", "p/{s}"], "z": "end"}`, json.Unmarshal},
			"a.yaml": {"a: {s} # {s}\nb: x{s}y\nc: [\"{s}\", p/{s}]\nz: end\n", yaml.Unmarshal},
			"a.toml": {"a = {s} # {s}\nb = \"\"\"x{s}y\"\"\"\nc = [{s}, \"p/{s}\"]\nz = 'end'\n", toml.Unmarshal},
		} {
			var got map[string]any
			filled, err := fill(path, test.text, map[string]Value{"s": {Value: lode.Text(s)}})
			if err == nil {
				err = test.read([]byte(filled), &got)
			}
			if err != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("%s became %q, which reads as %q, %v", path, filled, got, err)
			}
		}
	})
}
