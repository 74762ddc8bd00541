package spec

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

// Null is the category null, which Python knows as None.
var Null = Value{kind: kindStructured, text: "null"}

// IsStructured reports whether a value is null, a list or a mapping. Those are categories, spelled as JSON.
func IsStructured(v Value) bool { return v.kind == kindStructured }

// structured returns the Value of null, a list or a mapping in JSON. So that equal ones compare equal, it has
// no spaces, its keys are sorted, and each number is spelled one way. A real stays a real: [1.0] is not [1].
func structured(data []byte) (Value, error) {
	var (
		tree any
		text strings.Builder
	)
	decoder, encoder := json.NewDecoder(bytes.NewReader(data)), json.NewEncoder(&text)
	decoder.UseNumber()
	encoder.SetEscapeHTML(false)
	if err := decoder.Decode(&tree); err != nil {
		return Value{}, err
	}
	if err := encoder.Encode(withPlainNumbers(tree)); err != nil {
		return Value{}, fmt.Errorf("a number in %s is too large", data)
	}
	return Value{kind: kindStructured, text: strings.TrimSpace(text.String())}, nil
}

func withPlainNumbers(node any) any {
	switch node := node.(type) {
	case []any:
		for i, item := range node {
			node[i] = withPlainNumbers(item)
		}
	case map[string]any:
		for key, item := range node {
			node[key] = withPlainNumbers(item)
		}
	case json.Number:
		if strings.ContainsAny(node.String(), ".eE") {
			number, _ := node.Float64() // If it is too large it is infinite, which the encoder refuses.
			return json.Number(SpellReal(number))
		}
	}
	return node
}

// SpellReal writes a number in plain decimal, always with a point.
func SpellReal(number float64) string {
	text := strconv.FormatFloat(number, 'f', -1, 64)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return text
}
