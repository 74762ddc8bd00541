package runner

import (
	"fmt"
	"math"
	"slices"
)

// Takes lists the values of [Pattern.Take].
var Takes = []string{"last", "first", "min", "max", "mean", "median", "geomean", "sum"}

// mostForMedian bounds the readings that are held for a median.
const mostForMedian = 10_000_000

// tally joins the reports of one name into a result.
type tally struct {
	// count is how many numbers are in taken, which for "geomean" is their mean logarithm. Only "median" keeps them all.
	count    int
	taken    float64
	readings []float64
	// spoiled is set while there is no result, though there were reports: for the reason in fault, or else because bad is no number.
	spoiled bool
	bad     []byte
	fault   string
	// unit is that of the result, printedIn that of the last report, and converted the last that differed from the result's.
	unit, printedIn, converted unit
	// isCount marks a step or a context, after which a word is no unit.
	isCount bool
	// varied is set once two reports have differed, and inProgress if the line then looked like one of a training log.
	varied, inProgress bool
}

func (t *tally) isSound() bool { return t.count > 0 && !t.spoiled }

func (e *report) value() float64 {
	switch e.pattern.Take {
	case "geomean":
		return scaled(math.Exp(e.taken)/2, 2) // rounded, so that equal readings give that reading
	case "median":
		slices.Sort(e.readings)
		return e.readings[(e.count-1)/2]/2 + e.readings[e.count/2]/2
	default:
		return e.taken
	}
}

// take joins the last report to those before it. One that is not a finite number spoils an average or
// a sum for good, and is passed over by min and max unless there is nothing else.
func (r *reports) take(e *report, q quantity, ok bool) {
	how := e.pattern.Take
	isExtreme, isLast := how == "min" || how == "max", how == "" || how == "last"
	e.later = e.later[:0]
	if how == "first" && (e.count > 0 || e.spoiled) || e.spoiled && !isLast && (!isExtreme || e.fault != "") || isExtreme && e.count > 0 && !ok {
		return
	}
	r.follower.note(e)
	if e.spoiled, e.fault = !ok, ""; !ok {
		e.bad = append(e.bad[:0], e.written()...)
		return
	}
	number := e.convert(q)
	switch {
	case how == "geomean" && number <= 0:
		e.fault = fmt.Sprintf("%s was reported as %v, but a geometric mean needs numbers above 0", e.name, number)
	case how == "median" && e.count == mostForMedian:
		e.fault = fmt.Sprintf("%s was reported more than %d times, which is the limit for a median", e.name, mostForMedian)
	}
	if e.spoiled = e.fault != ""; e.spoiled {
		return
	}
	if e.count > 0 && number != e.taken && !e.varied && e.needed && how == "" {
		e.varied, e.inProgress = true, progressLine().Match(r.line)
	}
	if e.join(number); math.IsInf(e.taken, 0) {
		e.spoiled, e.fault = true, e.name+" is too large to be a finite number"
	}
}

// convert returns a reading in the result's unit, or sets the fault. The first unit that a study meets is the result's.
func (e *report) convert(q quantity) float64 {
	if e.isCount {
		return q.number
	}
	if e.printedIn = q.unit; e.unit.name == "" && (e.count == 0 || e.pattern.Take == "" || e.pattern.Take == "last") {
		e.unit = q.unit
	}
	number, ok := q.in(e.unit)
	if !ok {
		e.fault = mismatch(e.name, q.unit, e.unit)
	} else if q.unit.size != e.unit.size {
		e.converted = q.unit
	}
	return number
}

func (e *report) join(number float64) {
	switch e.count++; e.pattern.Take {
	case "median":
		e.readings = append(e.readings, number)
	case "geomean":
		e.taken += (math.Log(number) - e.taken) / float64(e.count)
	case "mean":
		e.taken += (number - e.taken) / float64(e.count)
	case "sum":
		e.taken += number
	case "min", "max":
		if e.count == 1 || number < e.taken == (e.pattern.Take == "min") {
			e.taken = number
		}
	default:
		e.taken = number
	}
}
