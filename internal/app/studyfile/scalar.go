package studyfile

import (
	"math"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/lazy"
)

// Numbers are those of YAML 1.2, plus 1_000_000. The YAML library's own reading
// follows version 1.1 in making 010 eight and 1_2 twelve.
var (
	decimal  = lazy.Pattern(`^[-+]?(\.\d+|(\d+|\d{1,3}(_\d{3})+)(\.\d*)?)([eE][-+]?\d+)?$`)
	prefixed = lazy.Pattern(`^0(x[0-9a-fA-F]+|o[0-7]+)$`)
	special  = lazy.Pattern(`^([-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$`)
)

// parseNumber returns an infinity for any number that is not finite.
func parseNumber(text string) (number float64, ok bool) {
	switch {
	case decimal().MatchString(text):
		number, _ = strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
		return number, true
	case prefixed().MatchString(text):
		whole, err := strconv.ParseUint(text, 0, 64)
		return float64(whole), err == nil
	default:
		return math.Inf(1), special().MatchString(text)
	}
}

func (f field) isNull() bool { return f.node.Kind == yaml.ScalarNode && f.node.Tag == "!!null" }

// name returns a scalar as it was typed, so that 2024 and no are names too.
func (f field) name() (string, error) {
	if f.node.Kind != yaml.ScalarNode || f.isNull() || strings.TrimSpace(f.node.Value) == "" {
		return "", f.expected("a name")
	}
	return f.node.Value, nil
}

// number accepts a quoted number too: nothing else can be meant, and some YAML tools write 1e-5 so.
func (f field) number() (float64, error) {
	number, ok := parseNumber(f.node.Value)
	if !ok {
		return 0, f.expected("a number")
	}
	if math.IsInf(number, 0) {
		return 0, f.expected("a finite number")
	}
	return number, nil
}

func (f field) integer() (int64, error) {
	if whole, err := strconv.ParseInt(f.node.Value, 10, 64); err == nil {
		return whole, nil
	}
	number, ok := parseNumber(f.node.Value)
	if !ok || number != math.Trunc(number) {
		return 0, f.expected("a whole number")
	}
	if math.Abs(number) >= 1<<53 { // from here a float64 may have lost digits
		return 0, f.expected("a whole number in plain digits that fits in 64 bits")
	}
	return int64(number), nil
}

func (f field) count() (int, error) {
	whole, err := f.integer()
	if err != nil || whole < 0 || whole > math.MaxInt32 {
		return 0, f.expected("a whole number from 0 to " + strconv.Itoa(math.MaxInt32))
	}
	return int(whole), nil
}

func (f field) boolean() (bool, error) {
	truth := strings.EqualFold(f.node.Value, "true")
	if !truth && !strings.EqualFold(f.node.Value, "false") {
		return false, f.expected("true or false")
	}
	return truth, nil
}

// value returns a parameter's value. Here quotes matter: "16" is text.
func (f field) value() (lode.Value, error) {
	if f.node.Kind != yaml.ScalarNode || f.isNull() {
		return f.structured()
	}
	if f.node.Tag == "!!bool" {
		truth, err := f.boolean()
		return lode.Bool(truth), err
	}
	markedAsText := f.node.Style != 0 && f.node.Tag == "!!str"
	if _, isNumber := parseNumber(f.node.Value); !isNumber || markedAsText {
		return lode.Text(f.node.Value), nil
	}
	number, err := f.number()
	// Past 2^53 the command would be given other digits than were typed.
	if digits := strings.TrimLeft(f.node.Value, "+-0"); err == nil && math.Abs(number) >= 1<<53 &&
		strings.Trim(digits, "0123456789") == "" && digits != lode.Number(math.Abs(number)).String() {
		return lode.Value{}, f.errorf("%s has more digits than a number can keep; put it in quotes to make it text", f.node.Value)
	}
	return lode.Number(number), err
}
