package table

import (
	"math"
	"slices"
	"strings"

	"github.com/lode/lode"
)

// scalars are the functions of so many numbers.
var scalars = map[string]map[int]func(x []float64) float64{
	"PI":    {0: func([]float64) float64 { return math.Pi }},
	"ABS":   {1: ofOne(math.Abs)},
	"EXP":   {1: ofOne(math.Exp)},
	"INT":   {1: ofOne(math.Floor)},
	"LN":    {1: ofOne(math.Log)},
	"LOG10": {1: ofOne(math.Log10)},
	"SQRT":  {1: ofOne(math.Sqrt)},
	"LOG":   {1: ofOne(math.Log10), 2: func(x []float64) float64 { return math.Log(x[0]) / math.Log(x[1]) }},
	"POWER": {2: func(x []float64) float64 { return math.Pow(x[0], x[1]) }},
	"ROUND": {2: func(x []float64) float64 {
		places := int(min(max(x[1], -300), 300))
		return shift(math.Round(shift(fifteenDigits(x[0]), places)), -places)
	}},
}

func ofOne(f func(float64) float64) func([]float64) float64 {
	return func(x []float64) float64 { return f(x[0]) }
}

// aggregates are the functions of all the numbers among their arguments.
var aggregates = map[string]func(x []float64) float64{
	"SUM":     sum,
	"COUNT":   func(x []float64) float64 { return float64(len(x)) },
	"AVERAGE": mean,
	"MIN":     func(x []float64) float64 { return slices.Min(orZero(x)) },
	"MAX":     func(x []float64) float64 { return slices.Max(orZero(x)) },
	"STDEV":   deviation,
	"STDEV.S": deviation,
	"MEDIAN": func(x []float64) float64 {
		slices.Sort(x)
		return mean(x[max(len(x)-1, 0)/2 : min(len(x)/2+1, len(x))])
	},
}

func orZero(x []float64) []float64 { return append(x, make([]float64, btoi(len(x) == 0))...) }

func sum(x []float64) (total float64) {
	for _, number := range x {
		total += number
	}
	return total
}

func mean(x []float64) float64 { return sum(x) / float64(len(x)) }

func deviation(x []float64) float64 {
	center, squares := mean(x), 0.0
	for _, number := range x {
		squares += (number - center) * (number - center)
	}
	return math.Sqrt(squares / float64(max(len(x)-1, 0)))
}

// call returns a function's value. Of one that it does not know, it still knows what its arguments lack.
func (e *evaluation) call(name string, arguments []operand) operand {
	o, count := sourcesOf(arguments...), len(arguments)
	if f := scalars[name][count]; f != nil {
		if x, ok := o.asNumbers(arguments...); ok {
			return o.with(lode.Number(f(x)))
		}
		return o
	}
	switch {
	case name == "IF" && (count == 2 || count == 3):
		return choose(arguments[0], arguments[1], append(arguments, knownAs(lode.Bool(false)))[2])
	case (name == "IFERROR" || name == "IFNA") && count == 2:
		return recovered(arguments[0], arguments[1], name == "IFNA")
	case name == "AND" || name == "OR" || name == "NOT" && count == 1:
		return logical(name, o, arguments)
	case (name == "ISBLANK" || name == "ISNUMBER") && count == 1 && arguments[0].known:
		return o.foreseen().with(lode.Bool(name == "ISBLANK" && arguments[0].isEmpty || name == "ISNUMBER" && arguments[0].value.IsNumber()))
	case (name == "TRUE" || name == "FALSE") && count == 0:
		return o.with(lode.Bool(name == "TRUE"))
	case name == "ROW" && count == 0:
		return o.with(lode.Number(float64(e.at.row)))
	case name == "ROW" && count == 1 && arguments[0].cells != nil:
		return knownAs(lode.Number(float64(arguments[0].cells.top)))
	case isAmong(name, lookups):
		return e.lookUp(name, o, arguments)
	case strings.HasPrefix(name, "IS") || isAmong(name, "LEN COUNTA COUNTBLANK COUNTIF IFS SWITCH CHOOSE N"):
		return o.foreseen()
	default:
		return e.aggregate(name, arguments)
	}
}

func choose(test, yes, no operand) operand {
	o := sourcesOf(test)
	truth, ok := o.asNumbers(test)
	if !ok {
		o.lack = sourcesOf(test, yes.foreseen(), no.foreseen()).lack
		return o
	}
	if truth[0] == 0 {
		yes = no
	}
	if test.lack != nil && test.lack.isForeseen && yes.isReading && yes.lack == nil {
		return yes // It has turned to another reading.
	}
	yes.lack = sourcesOf(test, yes).lack
	return yes
}

func recovered(tried, instead operand, onlyMissing bool) operand {
	if !tried.isError() || onlyMissing && tried.value != lode.Text("#N/A") {
		return tried
	}
	if !instead.isReading {
		instead.lack = tried.lack
	}
	return instead
}

func logical(name string, o operand, arguments []operand) operand {
	x, ok := o.asNumbers(arguments...)
	if !ok || slices.ContainsFunc(arguments, func(argument operand) bool { return argument.cells != nil && !argument.value.IsNumber() }) {
		return sourcesOf(arguments...)
	}
	isTrue := func(number float64) bool { return number != 0 }
	if slices.ContainsFunc(arguments, func(argument operand) bool { return argument.lack != nil && argument.lack.isForeseen }) {
		o = o.foreseen() // as in OR(B2="",B2=0)
	}
	return o.with(lode.Bool(name == "OR" && slices.ContainsFunc(x, isTrue) || name == "AND" && !slices.Contains(x, 0) || name == "NOT" && x[0] == 0))
}

// spread returns the cells of a range, or else the argument itself.
func (e *evaluation) spread(argument operand) (parts []operand) {
	r := argument.cells
	if r == nil {
		return []operand{argument}
	}
	for p := range e.clipped(r).places {
		part := e.input(e.at.sheet, cell{r.sheet, p}, r.followsRow)
		if part.cells = r; e.cellsRead > mostCellsRead {
			return []operand{{}}
		}
		parts = append(parts, part)
	}
	return parts
}

// aggregate needs only one of the cells that it is given, as of three replicates.
func (e *evaluation) aggregate(name string, arguments []operand) operand {
	f := aggregates[name]
	var terms, others, numbers []operand
	for _, argument := range arguments {
		isRange := argument.cells != nil && argument.cells.size() > 1
		if f == nil && isRange && !argument.cells.followsRow {
			continue
		}
		for _, part := range e.spread(argument) {
			if part.isTerm && (f != nil || isRange) {
				terms = append(terms, part)
			} else if part.lack != nil || part.isReading {
				others = append(others, part)
			}
			if part.cells == nil || part.value.IsNumber() || !part.known || part.isError() {
				numbers = append(numbers, part)
			}
		}
	}
	given := sourcesOf(terms...)
	if given.isReading {
		given.lack = nil
	}
	o := sourcesOf(append(others, given)...)
	if name == "COUNT" {
		if slices.ContainsFunc(numbers, operand.isError) {
			return o.foreseen()
		}
		o = o.foreseen()
	}
	if f == nil {
		return o
	}
	if x, ok := o.asNumbers(numbers...); ok {
		return o.with(lode.Number(f(x)))
	}
	return o
}
