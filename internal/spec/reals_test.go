package spec

import (
	"encoding/json"
	"testing"
)

func TestRealsAreRespelledInPointsAlone(t *testing.T) {
	reals := Reals{"x": nil, "level": {1}, `a"b`: nil}
	for text, want := range map[string]string{
		`[{"params":{"n":1,"x":1},"results":{"x":1}},{"params":{"x":-0.5}}]`: `[{"params":{"n":1,"x":1.0},"results":{"x":1}},{"params":{"x":-0.5}}]`,
		`[{"params":{"level":1}},{"params":{"level":2}},{"params":{}}]`:      `[{"params":{"level":1.0}},{"params":{"level":2}},{"params":{}}]`,
		`{"params":{"a\"b":-3,"c":{"params":{"x":1}},"level":"1"}}`:          `{"params":{"a\"b":-3.0,"c":{"params":{"x":1}},"level":"1"}}`,
		`{"reason":"\"params\":{\"x\":1}"}`:                                  `{"reason":"\"params\":{\"x\":1}"}`,
	} {
		if got := string(reals.InDocument([]byte(text))); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestStructuredValuesHaveOneSpelling(t *testing.T) {
	for text, want := range map[string]string{
		`null`: `null`, `[64, 64]`: `[64,64]`, `{"b": [1e-05, 1.00, 1], "a": "\u003c"}`: `{"a":"<","b":[0.00001,1.0,1]}`,
	} {
		var first, again Params
		if err := json.Unmarshal([]byte(`{"p":`+text+`}`), &first); err != nil {
			t.Fatal(err)
		}
		written, _ := json.Marshal(first)
		if err := json.Unmarshal(written, &again); err != nil || first["p"].String() != want || again["p"] != first["p"] || first["p"] == Text(want) {
			t.Errorf("%s became %s, and then %v: %v", text, written, again, err)
		}
	}
	if err := json.Unmarshal([]byte(`[1e999]`), new(Value)); err == nil {
		t.Error("an infinite number was accepted")
	}
}
