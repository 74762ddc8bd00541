package expr

import "math"

// number is arithmetic on the variables' values.
type number interface {
	at(values []float64) float64
	// addSlope adds weight times the gradient to gradient.
	addSlope(gradient, values []float64, weight float64)
	// span bounds its values within a box.
	span(b Box) Span
}

type constant float64

func (c constant) at([]float64) float64             { return float64(c) }
func (constant) addSlope(_, _ []float64, _ float64) {}

// variable is the value with that index.
type variable int

func (v variable) at(values []float64) float64                    { return values[v] }
func (v variable) addSlope(gradient, _ []float64, weight float64) { gradient[v] += weight }

// sum is flat, so that its largest term is known.
type sum []term

type term struct {
	sign float64
	number
}

// plus returns the sum with sign times n added.
func (s sum) plus(sign float64, n number) sum {
	inner, nested := n.(sum)
	if !nested {
		return append(s, term{sign, n})
	}
	for _, t := range inner {
		s = append(s, term{sign * t.sign, t.number})
	}
	return s
}

func (s sum) at(values []float64) float64 {
	total, _ := s.withLargest(values)
	return total
}

func (s sum) withLargest(values []float64) (total, largest float64) {
	for _, t := range s {
		value := t.at(values)
		total, largest = total+t.sign*value, max(largest, math.Abs(value))
	}
	return total, largest
}

func (s sum) addSlope(gradient, values []float64, weight float64) {
	for _, t := range s {
		t.addSlope(gradient, values, weight*t.sign)
	}
}

// operation returns its value, and its derivatives in both arguments.
type operation func(a, b float64) (value, byA, byB float64)

var operators = map[string]operation{
	"*": func(a, b float64) (float64, float64, float64) { return a * b, b, a },
	"/": func(a, b float64) (float64, float64, float64) { return a / b, 1 / b, -a / (b * b) },
	"^": func(a, b float64) (float64, float64, float64) {
		power := math.Pow(a, b)
		return power, b * math.Pow(a, b-1), power * math.Log(math.Abs(a))
	},
}

// functions take one argument, but for min and max, which take two or more.
var functions = map[string]operation{
	"abs":  func(a, _ float64) (float64, float64, float64) { return math.Abs(a), math.Copysign(1, a), 0 },
	"log":  func(a, _ float64) (float64, float64, float64) { return math.Log(a), 1 / a, 0 },
	"exp":  func(a, _ float64) (float64, float64, float64) { return math.Exp(a), math.Exp(a), 0 },
	"sqrt": func(a, _ float64) (float64, float64, float64) { return math.Sqrt(a), 0.5 / math.Sqrt(a), 0 },
	"min":  func(a, b float64) (float64, float64, float64) { return pick(a <= b, a, b) },
	"max":  func(a, b float64) (float64, float64, float64) { return pick(a >= b, a, b) },
}

func pick(first bool, a, b float64) (value, byA, byB float64) {
	if first {
		return a, 1, 0
	}
	return b, 0, 1
}

type applied struct {
	name string
	operation
	a, b number
}

func (p applied) at(values []float64) float64 {
	value, _, _ := p.operation(p.a.at(values), p.b.at(values))
	return value
}

func (p applied) addSlope(gradient, values []float64, weight float64) {
	_, byA, byB := p.operation(p.a.at(values), p.b.at(values))
	p.a.addSlope(gradient, values, weight*byA)
	p.b.addSlope(gradient, values, weight*byB)
}
