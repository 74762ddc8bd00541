package runner

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/lode/lode"
)

// unitSuffix makes the name of the text under which a trial keeps a result's unit.
const unitSuffix = "_unit"

// unit is what a number counts. The zero unit is none.
type unit struct {
	name string
	// Units of one dimension convert by the ratio of their sizes. A multiplier, such as k, has no dimension.
	dimension string
	size      float64
}

var units = sync.OnceValue(func() map[string]unit {
	all := map[string]unit{}
	add := func(dimension string, size float64, names string) {
		for name := range strings.FieldsSeq(names) {
			all[name] = unit{name, dimension, size}
		}
	}
	for prefixes, size := range map[string]float64{"n nano": 1e-9, "u µ μ micro": 1e-6, "m milli": 1e-3, "": 1} {
		for prefix := range strings.SplitSeq(prefixes, " ") {
			for _, base := range []string{"s", "sec", "secs", "second", "seconds"} {
				add("time", size, prefix+base)
			}
			add("power", size, prefix+"W")
			add("energy", size, prefix+"J")
		}
	}
	add("time", 60, "min mins minute minutes")
	add("time", 3600, "h hr hrs hour hours")
	add("time", 86400, "day days")
	for prefix, size := range map[string]float64{"": 1, "k": 1e3, "K": 1e3, "M": 1e6, "G": 1e9, "T": 1e12, "Ki": 1 << 10, "Mi": 1 << 20, "Gi": 1 << 30, "Ti": 1 << 40} {
		for dimension, bases := range map[string]string{
			"data": "B byte bytes Byte Bytes", "bits": "bit bits", "bits/s": "bps", "frequency": "Hz", "power": "W", "energy": "J",
			"flops": "FLOPS FLOPs FLOP flops flop", "operations": "ops op",
		} {
			for base := range strings.FieldsSeq(bases) {
				add(dimension, size, prefix+base)
			}
		}
	}
	add("percent", 1, "%")
	add("iterations", 1, "it")
	add("", 1e3, "k K thousand")
	add("", 1e6, "M million")
	add("", 1e9, "G billion")
	return all
})

// unitNamed knows the units in the table, and any of them per something: MB/s, ns/op.
func unitNamed(name []byte) (unit, bool) {
	above, below, isRate := bytes.Cut(name, []byte("/"))
	u, known := units()[string(above)]
	if !known || !isRate {
		return u, known && u.name != "it"
	}
	per, known := units()[string(below)]
	if !known || per.dimension != "time" {
		per = unit{dimension: string(below), size: 1}
	}
	return unit{string(name), u.dimension + "/" + per.dimension, u.size / per.size}, true
}

// withUnit joins a number to the unit that text starts with, if it does, and returns the length read.
// It adds up a time in parts, such as 1 min 30 s, and multiplies out 1.2 k.
func withUnit(number float64, text []byte) (q quantity, length int) {
	q.number = number
	u, end := leadingUnit(text, 0)
	if end == 0 {
		return q, 0
	}
	for last := u; ; {
		start := skipSpaces(text, end)
		digits := start + len(text[start:]) - len(bytes.TrimLeft(text[start:], ".0123456789"))
		part, isNumber := finite(text[start:digits])
		if !isNumber {
			break
		}
		next, nextEnd := leadingUnit(text, digits)
		if nextEnd == 0 && last == u && u.name == "min" { // a minimum
			return quantity{number: number}, 0
		}
		if u.dimension != "time" || next.dimension != "time" || next.size >= last.size || last.size < 60 {
			break
		}
		q.number, last, end = q.number+scaled(part, next.size/u.size), next, nextEnd
	}
	if u.dimension == "" {
		return quantity{number: scaled(number, u.size)}, end
	}
	q.unit = u
	return q, end
}

// leadingUnit returns the unit after text[:from] and where it ends, or 0. The name of another report is none.
func leadingUnit(text []byte, from int) (u unit, end int) {
	start := skipSpaces(text, from)
	for end = start; end < len(text) && (isLetter(text[end]) || text[end] == '/' || text[end] == '%' || text[end] >= 0x80); {
		end++
	}
	if next := skipSpaces(text, end); end == start || next < len(text) && (text[next] == '=' || text[next] == ':') ||
		end < len(text) && (text[end] == '_' || text[end] == '-') {
		return u, 0
	}
	u, known := unitNamed(text[start:end])
	if !known || digitAt(text, end) && u.dimension != "time" {
		return unit{}, 0
	}
	return u, end
}

// scaled rounds the product to 15 digits, so that 1.1 s is 1100 ms and not 1100.0000000000002.
func scaled(number, factor float64) float64 {
	if factor == 1 {
		return number
	}
	product, _ := strconv.ParseFloat(strconv.FormatFloat(number*factor, 'e', 14, 64), 64)
	return product
}

// in converts a quantity, if its unit measures the same thing.
func (q quantity) in(u unit) (number float64, ok bool) {
	if q.unit == u || q.unit.dimension != u.dimension {
		return q.number, q.unit == u
	}
	return scaled(q.number, q.unit.size/u.size), true
}

func mismatch(name string, got, want unit) string {
	return fmt.Sprintf("%s was reported in %s, but before in %s; print it in one unit", name, cmp.Or(got.name, "no unit"), cmp.Or(want.name, "no unit"))
}

// Units holds the unit of each result that has one. A study keeps to the first in which it stored a result.
type Units map[string]string

// UnitsOf returns the units in which some trials hold their results.
func UnitsOf(trials []lode.Trial) Units {
	found := Units{}
	for i := range trials {
		for key, text := range trials[i].Text {
			name, isUnit := strings.CutSuffix(key, unitSuffix)
			if _, measured := trials[i].Results[name]; isUnit && measured && found[name] == "" {
				found[name] = text
			}
		}
	}
	return found
}

func (u Units) of(name string) unit {
	found, _ := unitNamed([]byte(u[name]))
	return found
}

// HasUnitBeyond reports whether a result is in a unit, and its name is not among those known.
func (o Outcome) HasUnitBeyond(known Units) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(o.units)), func(name string) bool { return known[name] == "" })
}

// In returns the outcome in a study's units, for when it has settled on some since the attempt began.
func (o Outcome) In(settled Units) Outcome {
	for name, own := range o.units {
		want := settled.of(name)
		if want.name == "" || want == own {
			continue
		}
		if want.dimension != own.dimension {
			return Outcome{Failure: mismatch(name, own, want), Output: o.Output, ErrorOutput: o.ErrorOutput}
		}
		for _, each := range []string{name, name + noiseSuffix} {
			if value, reported := o.Results[each]; reported {
				o.Results[each] = scaled(value, own.size/want.size)
			}
		}
		for i, point := range o.Curves[name] {
			o.Curves[name][i].Value = scaled(point.Value, own.size/want.size)
		}
		o.units[name], o.Text[name+unitSuffix] = want, want.name
	}
	return o
}
