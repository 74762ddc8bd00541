package expr

import (
	"math"
	"slices"
)

// Span holds every value that a variable, or arithmetic on variables, may yet take.
type Span struct {
	Low, High float64
	// Open is set for a variable that may be active or not.
	Open bool
}

var anything = Span{Low: math.Inf(-1), High: math.Inf(1)}

// hull returns the least Span with all the values. A NaN among them leaves no bound.
func hull(values ...float64) Span {
	if s := (Span{Low: slices.Min(values), High: slices.Max(values)}); s.Low <= s.High {
		return s
	}
	return anything
}

// Box is what is known of the variables. Point has the value of each whose Span is a single one, and NaN for each that is inactive.
type Box struct {
	Point
	Spans []Span
}

// Decides reports whether the box leaves no doubt about any of the variables.
func (b Box) Decides(variables []int) bool {
	for _, k := range variables {
		if s := b.Spans[k]; !b.Inactive[k] && (s.Open || s.Low < s.High) {
			return false
		}
	}
	return true
}

// May reports whether the clause may hold somewhere in the box, by interval arithmetic. False is a proof.
func (c *Clause) May(b Box) bool {
	if c.parts != nil {
		need := len(c.parts)
		if c.any {
			need = max(c.need, 1)
		}
		for i := 0; i < len(c.parts) && need > 0; i++ {
			if c.parts[i].May(b) {
				need--
			}
		}
		return need == 0
	}
	if b.Decides(c.Uses) || slices.ContainsFunc(c.named, func(k int) bool { return b.Inactive[k] }) {
		return c.compare(b.Point).Holds
	}
	if c.relation == unequal || slices.ContainsFunc(c.named, func(k int) bool { return b.Spans[k].Open }) {
		return true
	}
	var low, high, lowSize, highSize float64
	for _, t := range c.difference {
		s := t.signed(b)
		low, high, lowSize, highSize = low+s.Low, high+s.High, lowSize+math.Abs(s.Low), highSize+math.Abs(s.High)
	}
	const room = 10 * equalRounding // of the terms' sizes
	return !(low > room*lowSize || c.relation == equal && high < -room*highSize)
}

func (t term) signed(b Box) Span {
	s := t.span(b)
	if t.sign < 0 {
		return Span{Low: -s.High, High: -s.Low}
	}
	return s
}

func (c constant) span(Box) Span { return Span{Low: float64(c), High: float64(c)} }

func (v variable) span(b Box) Span { return b.Spans[v] }

func (v orZero) span(b Box) Span {
	switch s := b.Spans[v]; {
	case b.Inactive[v]:
		return Span{}
	case s.Open:
		return hull(s.Low, s.High, 0)
	default:
		return s
	}
}

func (t *indicator) span(b Box) Span {
	switch {
	case b.Decides(t.clause.Uses):
		return hull(t.at(b.Values))
	case t.clause.May(b):
		return Span{High: 1}
	default:
		return Span{}
	}
}

func (s sum) span(b Box) (total Span) {
	for _, t := range s {
		part := t.signed(b)
		total.Low, total.High = total.Low+part.Low, total.High+part.High
	}
	return hull(total.Low, total.High)
}

// span takes the corners, since each operation is monotonic in each argument on either side of 0.
func (p applied) span(b Box) Span {
	x, y := p.a.span(b), p.b.span(b)
	of := func(a, b float64) float64 { value, _, _ := p.operation(a, b); return value }
	switch whole := y.Low == y.High && y.Low == math.Trunc(y.Low); {
	case p.name == "log" || p.name == "sqrt":
		x.Low, x.High = max(x.Low, 0), max(x.High, 0)
	case p.name == "/" && y.Low <= 0 && y.High >= 0, p.name == "^" && (x.Low < 0 && !whole || x.Low <= 0 && x.High >= 0 && y.Low < 0):
		return anything
	case (p.name == "abs" || p.name == "^") && x.Low < 0 && x.High > 0:
		return hull(of(x.Low, y.Low), of(x.High, y.Low), of(0, y.Low))
	}
	return hull(of(x.Low, y.Low), of(x.Low, y.High), of(x.High, y.Low), of(x.High, y.High))
}

// Linear is the comparison Σ Slopes[k]·valueₖ + Constant ≤ 0, or < 0, or = 0.
type Linear struct {
	Slopes           []float64
	Constant         float64
	Strict, Equality bool
}

// Linear returns the clause in that form, over so many variables, if it has it while all of them are active.
func (c *Clause) Linear(variables int) (l Linear, isLinear bool) {
	if c.parts != nil || c.unordered || c.relation == unequal || !linear(c.difference) {
		return l, false
	}
	origin := make([]float64, variables)
	l = Linear{make([]float64, variables), c.difference.at(origin), c.relation == below, c.relation == equal}
	c.difference.addSlope(l.Slopes, origin, 1)
	return l, true
}

func linear(n number) bool {
	switch n := n.(type) {
	case constant, variable, orZero:
		return true
	case sum:
		return !slices.ContainsFunc(n, func(t term) bool { return !linear(t.number) })
	case applied:
		_, fixedA := n.a.(constant)
		_, fixedB := n.b.(constant)
		return n.name == "*" && fixedA && linear(n.b) || (n.name == "*" || n.name == "/") && fixedB && linear(n.a)
	default:
		return false
	}
}
