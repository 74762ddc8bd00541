package table

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/lazy"
)

const (
	prefixedUnit = `[pnµμumckKMG]?(?:g|l|L|m|M|mol|s|Pa|bar|W|Wh|V|A|Ah|J|Hz|N|S|T|U|B|iB|Da|eV|Torr|Ω|ohm|cal|P)`
	plainUnit    = `[°º] ?[CFK]?|K|C|Å|%|‰|[$€£¥]|(?i:deg(?:rees?)? ?[CF]?|celsius|kelvin|h|hrs?|hours?|mins?|minutes?|secs?|seconds?|d|days?|` +
		`eq|equivs?|equivalents?|rpm|pp[mb]|psi|atm|sccm|slm|phr|wt|vol|v|w|at|a\.?u|area|molar|usd|eur|gbp|cycles?|ml|ul|µl)`
	oneUnit = `(?:` + prefixedUnit + `|` + plainUnit + `)\.?(?:\^?[-−]?\d)?`
	// typeWords are what a row under the header calls its columns.
	typeWords = "type unit units data metadata float double real int integer number numeric numerical str string text bool boolean " +
		"categorical category discrete continuous ordinal input output parameter variable factor response objective target " +
		"min max minimize maximize minimise maximise name einheit"
)

var (
	knownUnit = lazy.Pattern(`^(?:1?/)?` + oneUnit + `(?:(?:[ /·*-]|\b ?%$)` + oneUnit + `|%)*$`)
	// quantityPattern has a number, with the sign of a limit if any, then the space, and then the unit.
	quantityPattern = lazy.Pattern(`^([^\pL°]*?[\d.](?:[eE][-+]?\d+)?)([\s\p{Zs}]*)([\pL°℃%％‰$€£¥].*)$`)
)

func isUnit(text string) bool { return knownUnit().MatchString(unitKey(text)) }

// unitKey is the same for two spellings of a unit. Case counts, as mM is not mm, except in the litre.
func unitKey(unit string) string {
	return strings.NewReplacer("° ", "°", "º", "°", " %", "%", "ml", "mL", "μl", "μL").Replace(norm.NFKC.String(strings.ReplaceAll(unit, "º", "°")))
}

// isLegend reports a row of units or types. No cell of it is a value, most are known for what they
// are, and one of those stands where numbers belong. So a first trial with faults is not taken for one.
func (t *table) isLegend(r row, below []row) bool {
	below = below[:min(len(below), headRows)]
	filled, known, isAnchored, dashes := 0, 0, false, 0
	for column, name := range t.names {
		text := t.text(r, column)
		if text == "" || t.aside[column] || !t.isSought(column) && (profile{words: wordsOf(name)}).endsIn(noteWords) {
			continue
		}
		recurs := slices.ContainsFunc(below, func(other row) bool { return t.text(other, column) == text })
		if text == "-" || text == "–" { // It says "no unit", unless it is a level, as in a factorial design.
			dashes += btoi(!recurs && slices.ContainsFunc(below, func(other row) bool { return other.isNumber(column) }))
			continue
		}
		if r.isNumber(column) || outcomeOf(text) != "" || isVerdict(text) || recurs {
			return false
		}
		filled++
		inner := trim(strings.TrimPrefix(strings.Trim(text, "()[]"), "in "))
		if isUnit(inner) || isAmong(fold(inner), typeWords) || unitPattern().FindString(text) == text {
			known++
			isAnchored = isAnchored || slices.ContainsFunc(below, func(other row) bool { return other.isNumber(column) }) ||
				slices.ContainsFunc(t.query.results.names(), func(name string) bool { return fold(name) == t.keys[column] })
		}
	}
	return (isAnchored || filled == 0 && dashes > 0) && 2*known >= filled
}

// quantity is a cell such as "20 mg" or "<5 %".
type quantity struct{ number, space, unit string }

func (t *table) quantity(r row, column int) (q quantity, ok bool) {
	text := trim(r.cell(column))
	if r.kind(column) != kindText || text == "" || isPlainNumber(text) {
		return q, false
	}
	m := quantityPattern().FindStringSubmatch(unescape(text))
	if m == nil || isNumeral(text) && !strings.ContainsAny(text, "%％") || !isNumeral(strings.TrimLeft(m[1], "<>=≤≥ ")) {
		return q, false
	}
	return quantity{m[1], m[2], m[3]}, true
}

// commonUnit returns the unit that most of a column's cells have, and how many have it.
// With strict set it must be a known one: 4A and 2b are names.
func (t *table) commonUnit(column int, strict bool) (common quantity, count int) {
	counts, known := map[string]int{}, map[string]bool{}
	for _, r := range t.rows {
		q, ok := t.quantity(r, column)
		if r.kind(column) == kindPercent {
			q, ok = quantity{unit: "%"}, true
		}
		if !ok {
			continue
		}
		key := unitKey(q.unit)
		if counts[key]++; counts[key] == 1 {
			// One letter right after a number is as often part of a name.
			known[key] = isUnit(key) && (!strict || q.space != "" || len(key) > 1 || strings.ContainsAny(key, "%hMKVWsC"))
		}
		if counts[key] > count && (known[key] || !strict && q.space != "" && len(key) > 1 && counts[key] > 1) {
			common, count = q, counts[key]
		}
	}
	return common, count
}

// readAsNumbers takes the unit off a column's cells, and notes each number that is written unlike the rest.
func (t *table) readAsNumbers(column int) {
	if _, done := t.units[column]; done || column == absent {
		return
	}
	common, count := t.commonUnit(column, false)
	if t.units[column] = ""; count == 0 {
		return
	}
	key := unitKey(common.unit)
	var with, bare []row
	for _, r := range t.rows {
		if q, ok := t.quantity(r, column); ok && unitKey(q.unit) == key || key == "%" && r.kind(column) == kindPercent {
			with = append(with, r)
		} else if ok {
			t.doubts[place{column, r.number}] = fmt.Sprintf("%s is not in %s, as others in the column are; convert it", quote(t.text(r, column)), common.unit)
		} else if r.isNumber(column) {
			bare = append(bare, r)
		}
	}
	if with[len(with)-1].kind(column) == kindText {
		t.units[column] = common.space + common.unit
	}
	switch {
	case key == "%":
		t.doubtPercents(column, with, bare)
	case t.namesUnit(column, key):
	case len(with) <= len(bare):
		for _, r := range with {
			t.doubts[place{column, r.number}] = fmt.Sprintf("%s has a unit, and others in the column have none; give it to all of them, or to none", quote(t.text(r, column)))
		}
		return
	default:
		for _, r := range bare {
			if magnitude(r, column) != 0 {
				t.doubts[place{column, r.number}] = fmt.Sprintf("%s has no unit, and the rest of the column is in %s; add it", quote(t.text(r, column)), common.unit)
			}
		}
	}
	for _, r := range with {
		if q, ok := t.quantity(r, column); ok {
			r.cells[column] = q.number
		}
	}
}

// withUnit returns a number as text if its column is written so.
func (t *table) withUnit(value lode.Value, column int) lode.Value {
	if !value.IsNumber() || t.units[column] == "" {
		return value
	}
	return lode.Text(t.inNotation(cellText(value), column) + t.units[column])
}

// namesUnit reports whether a column's heading, or its cell in a row of units, states a unit.
func (t *table) namesUnit(column int, key string) bool {
	return slices.ContainsFunc(append([]row{t.header}, t.legends...), func(r row) bool {
		text := strings.TrimRight(unitKey(t.text(r, column)), ")] ")
		before, found := strings.CutSuffix(text, key)
		return found && (before == "" || strings.ContainsAny(before[len(before)-1:], " ([/_,"))
	})
}

func magnitude(r row, column int) float64 {
	n, _ := scanNumeral(trim(r.cell(column)))
	value, _ := n.value()
	return math.Abs(value)
}

// doubtPercents goes through a column in which only some numbers are percentages. A bare
// 0.8 beside 25% may be 80%, and 7100% beside a bare 25 is a 71 that was given the format.
func (t *table) doubtPercents(column int, percents, bare []row) {
	bare = slices.DeleteFunc(bare, func(r row) bool { return magnitude(r, column) == 0 })
	if len(bare) == 0 {
		return
	}
	bySize := func(a, b row) int { return cmp.Compare(magnitude(a, column), magnitude(b, column)) }
	typical := magnitude(slices.SortedFunc(slices.Values(percents), bySize)[len(percents)/2], column)
	largestBare := magnitude(slices.MaxFunc(bare, bySize), column)
	fractions := slices.DeleteFunc(slices.Clone(bare), func(r row) bool { return magnitude(r, column) > max(1, min(typical/50, 2)) })
	doubt := func(r row, format string) {
		t.doubts[place{column, r.number}] = fmt.Sprintf(format, strings.TrimRight(t.text(r, column), " %"))
	}
	for _, r := range percents {
		if size := magnitude(r, column); size > 100 && size > 10*largestBare && largestBare > 2 && len(bare) >= len(percents) {
			doubt(r, "the cell is %s%%, far above the rest of the column, which has no percent format; give it their format")
		} else if len(fractions) == len(bare) && len(bare) > len(percents) {
			doubt(r, "the cell is %s%%, and the rest of the column has no percent sign and may be fractions; write it as they are written")
		}
	}
	if whole := len(bare) - len(fractions); whole > len(percents) || whole == 0 && len(bare) > len(percents) {
		return
	}
	for _, r := range fractions {
		doubt(r, "%s is no percentage, as others in the column are, and may be a fraction; give it their percent sign or format")
	}
}
