package spec

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/lode/lode/internal/spell"
)

type valueKind uint8

const (
	kindNumber valueKind = iota
	kindText
	kindBool
	kindStructured
)

// Value is one parameter's setting: a number, a text or a boolean. Read from JSON, it may also be
// null, a list or a mapping, which are categories. Values can be compared with ==. The zero Value is the number 0.
type Value struct {
	kind   valueKind
	number float64 // 1 or 0 for a boolean
	text   string
}

// Number returns the Value of a number.
func Number(number float64) Value {
	if number == 0 {
		return Value{} // so that -0 is never printed
	}
	return Value{number: number}
}

// Text returns the Value of a text.
func Text(text string) Value { return Value{kind: kindText, text: text} }

// Bool returns the Value of a boolean.
func Bool(truth bool) Value {
	if truth {
		return Value{kind: kindBool, number: 1}
	}
	return Value{kind: kindBool}
}

// IsNumber reports whether v is a number.
func (v Value) IsNumber() bool { return v.kind == kindNumber }

// Float returns a number's value, 1 for true, and 0 for anything else.
func (v Value) Float() float64 { return v.number }

// Int returns Float rounded to the nearest integer.
func (v Value) Int() int { return int(math.Round(v.number)) }

// Bool reports whether v is the boolean true.
func (v Value) Bool() bool { return v == Bool(true) }

// String returns a text as it is, and anything else as JSON. A number is in plain
// decimal, with the fewest digits that read back exactly.
func (v Value) String() string {
	switch v.kind {
	case kindText, kindStructured:
		return v.text
	case kindBool:
		return strconv.FormatBool(v.Bool())
	default:
		return strconv.FormatFloat(v.number, 'f', -1, 64)
	}
}

// MarshalJSON writes the value as JSON.
func (v Value) MarshalJSON() ([]byte, error) {
	if v.kind == kindText {
		return json.Marshal(v.text)
	}
	if !isFinite(v.number) {
		return nil, fmt.Errorf("the value %v cannot be written as JSON", v.number)
	}
	return []byte(v.String()), nil
}

// UnmarshalJSON reads any JSON value.
func (v *Value) UnmarshalJSON(data []byte) error {
	if number, err := strconv.ParseFloat(string(data), 64); err == nil && isFinite(number) {
		*v = Number(number) // the usual case, for which a second decoder would cost most of the time
		return nil
	}
	var decoded any
	if err := json.Unmarshal(data, &decoded); err != nil {
		return err
	}
	switch decoded := decoded.(type) {
	case float64:
		*v = Number(decoded)
	case string:
		*v = Text(decoded)
	case bool:
		*v = Bool(decoded)
	default:
		value, err := structured(data)
		*v = value
		return err
	}
	return nil
}

// Params is a point: each parameter's value by name, in the user's own units.
type Params map[string]Value

// Lookup returns a parameter's value. Where indexing gives 0 for a name that is misspelt,
// or whose parameter is inactive, it returns an [*InputError] that suggests the nearest name.
func (p Params) Lookup(name string) (Value, error) {
	value, found := p[name]
	if !found {
		return value, Place{name}.Errorf("the point has no such parameter%s", spell.Hint(name, slices.Sorted(maps.Keys(p))))
	}
	return value, nil
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

func isPositive(x float64) bool { return isFinite(x) && x > 0 }
