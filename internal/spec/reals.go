package spec

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
)

// Reals says which whole numbers are written in JSON as reals, 1.0 rather than 1, since Python and others read
// the two as different types. Under a parameter's name it has nil for all of its values, or lists those that are.
//
// A [Value] cannot know this itself, as it must equal the Number of the same size.
type Reals map[string][]float64

// Has reports whether a parameter's number is written as a real.
func (r Reals) Has(name string, number float64) bool {
	listed, isReal := r[name]
	return isReal && (listed == nil || slices.Contains(listed, number))
}

// InPoint respells the compact JSON of some [Params].
func (r Reals) InPoint(point []byte) []byte {
	written, read := r.appendPoint(nil, point)
	return append(written, point[read:]...)
}

// InDocument respells each field "params" of some compact JSON. A quote within a string has a backslash before it,
// so the marker matches only the end of a key.
func (r Reals) InDocument(text []byte) (written []byte) {
	const marker = `"params":`
	for len(r) > 0 {
		end := bytes.Index(text, []byte(marker+"{")) + len(marker)
		if end < len(marker) {
			break
		}
		var read int
		written, read = r.appendPoint(append(written, text[:end]...), text[end:])
		text = text[end+read:]
	}
	return append(written, text...)
}

// appendPoint respells the members of the object that text starts with, and returns how many bytes they took.
func (r Reals) appendPoint(written, text []byte) (_ []byte, read int) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	for _, err := decoder.Token(); err == nil && decoder.More(); {
		var (
			key   json.Token
			value json.RawMessage
		)
		if key, err = decoder.Token(); err != nil || decoder.Decode(&value) != nil {
			break
		}
		end := int(decoder.InputOffset())
		written, read = append(written, text[read:end]...), end
		name, _ := key.(string)
		if number, err := strconv.ParseFloat(string(value), 64); err == nil && r.Has(name, number) && !bytes.ContainsAny(value, ".eE") {
			written = append(written, ".0"...)
		}
	}
	return written, read
}
