package table

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/lazy"
	"github.com/lode/lode/internal/expr"
)

// mostLevels is the most distinct numbers that are drafted as a list.
const mostLevels = 12

// numericParameter drafts levels from a few numbers that each recur, and otherwise the range that they span.
func numericParameter(name string, values []float64, wereTyped bool) lode.Parameter {
	distinct := slices.Compact(slices.Sorted(slices.Values(values)))
	if len(distinct) <= 1 || len(distinct) <= mostLevels && len(values) >= 2*len(distinct) {
		return lode.Levels(name, distinct...)
	}
	low, high := distinct[0], distinct[len(distinct)-1]
	p := lode.Parameter{
		Name: name, Min: low, Max: high,
		Log:     seemsLogarithmic(low, distinct[len(distinct)/2], high),
		Integer: !slices.ContainsFunc(distinct, func(x float64) bool { return x != math.Trunc(x) || math.Abs(x) > 1<<53 }),
	}
	// A range cannot have both. What was typed to a decimal or two needs its step more, unless it spans three decades.
	const finestOverLog, widestRatio = 0.01, 1000
	if step := typedStep(distinct); wereTyped && step < 1 && step > 0 && (!p.Log || step >= finestOverLog && high < widestRatio*low) {
		p.Min, p.Max, p.Step, p.Log = fifteenDigits(low), fifteenDigits(high), step, false
	}
	return p
}

// typedStep returns the last decimal place that some numbers use, or 0 if they have more digits than people type.
func typedStep(values []float64) float64 {
	const mostDecimals, mostSteps = 6, 20_000
	for decimals := 0; decimals <= mostDecimals; decimals++ {
		if slices.ContainsFunc(values, func(x float64) bool { steps := shift(fifteenDigits(x), decimals); return steps != math.Trunc(steps) }) {
			continue
		}
		if shift(slices.Max(values)-slices.Min(values), decimals) <= mostSteps {
			return shift(1, -decimals)
		}
		break
	}
	return 0
}

// seemsLogarithmic asks for a wide ratio, and for a median nearer the middle on
// a log scale: evenly spread numbers span a wide ratio too if one is close to 0.
func seemsLogarithmic(low, median, high float64) bool {
	const leastRatio = 50
	if low <= 0 || high < leastRatio*low {
		return false
	}
	linear := (median - low) / (high - low)
	logarithmic := (math.Log(median) - math.Log(low)) / (math.Log(high) - math.Log(low))
	return math.Abs(logarithmic-0.5) < math.Abs(linear-0.5)
}

// findMixture looks for neighbouring parameters that add up to 1 or 100 in every
// row, and makes them ranges of one step, in which the sum can always be met. numbers
// holds each parameter's column, or nil for categories.
func (d *Draft) findMixture(numbers [][]float64) {
	for first := range numbers {
		const fewestRows = 4
		sums := make([]float64, len(numbers[first]))
		for last := first; last < len(numbers) && len(numbers[last]) >= fewestRows && len(sums) > 0; last++ {
			low, high := slices.Min(numbers[last]), slices.Max(numbers[last])
			if low < 0 || low == high || high > 100 {
				break
			}
			for i, number := range numbers[last] {
				sums[i] += number
			}
			if total := commonTotal(sums); total > 0 && last > first && areShares(numbers[first:last+1], total) {
				d.makeMixture(d.Space[first:last+1], numbers[first:last+1], total)
				return
			}
		}
	}
}

// commonTotal returns 1 or 100 if every sum is that, give or take rounding, and otherwise 0.
func commonTotal(sums []float64) float64 {
	const tolerance = 0.015 // three thirds may be written as 0.99
	for _, total := range []float64{1, 100} {
		if slices.Min(sums) > total*(1-tolerance) && slices.Max(sums) < total*(1+tolerance) {
			return total
		}
	}
	return 0
}

// areShares rules out a column so small, or so steady, that it fits within the rounding.
func areShares(columns [][]float64, total float64) bool {
	return !slices.ContainsFunc(columns, func(values []float64) bool {
		return slices.Max(values)-slices.Min(values) < 0.05*total
	})
}

var plainName = lazy.Pattern(`^[A-Za-z_]\w*$`)

// isBareName reports whether an expression takes a name with no backticks for that name, and not for a word of its own.
func isBareName(name string) bool {
	if !plainName().MatchString(name) {
		return false
	}
	syntax, err := expr.Parse("0 + " + name + " + 0")
	return err == nil && len(syntax.Mentions()) == 1
}

// spellName writes a name as an expression takes it.
func spellName(name string) string {
	if isBareName(name) {
		return name
	}
	return "`" + strings.ReplaceAll(name, "`", "``") + "`"
}

func (d *Draft) makeMixture(parts lode.Space, columns [][]float64, total float64) {
	terms := make([]string, len(parts))
	step := typedStep(slices.Concat(columns...))
	for i, part := range parts {
		parts[i] = lode.Real(part.Name, slices.Min(columns[i]), slices.Max(columns[i]))
		parts[i].Step = step
		terms[i] = spellName(part.Name)
	}
	sum := strings.Join(terms, " + ")
	d.Constraints = append(d.Constraints, fmt.Sprintf("%s == %g", sum, total))
	d.remarkf("In every row %s is %g or nearly, as in a mixture, so a constraint keeps suggestions to that sum.", sum, total)
}
