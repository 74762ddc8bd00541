// Package expr is the language of constraints and conditions. Besides whether one holds,
// it says by how much it is broken, and in which direction that grows, so that a search can mend it.
package expr

import (
	"math"
	"slices"
)

// Point holds each variable's value, which for a category is its index, and whether it is inactive. If so, its value is NaN.
type Point struct {
	Values   []float64
	Inactive []bool
}

// Clause is a comparison, or all or any of other clauses. Negation has been worked into the comparisons.
type Clause struct {
	// Uses lists the variables that it names, in order.
	Uses []int

	parts []Clause
	any   bool
	need  int // unless 0, so many of the parts must hold

	named      []int // the part of Uses that no formula stands between
	relation   relation
	difference sum  // which stands in that relation to 0
	unordered  bool // it is of categories, so there is no way to be nearly right
	ifInactive bool // what it comes to when it names an inactive variable
}

type relation int

const (
	atMost relation = iota
	below
	equal
	unequal
)

// Sides that differ by under this share of the largest term are equal, so that 0.1 + 0.2 is 0.3.
// An equality has more room, since no number that can be printed may meet it exactly.
const rounding, equalRounding = 1e-13, 1e-10

// Breach is how a clause stands at a point.
type Breach struct {
	Holds bool
	// Excess is the left side less the right, of the comparison that decides. It is infinite
	// if no small move would change the outcome.
	Excess float64
	// Largest is that comparison's largest term, and Equality says whether its sides should be equal.
	Largest  float64
	Equality bool

	decider *Clause
}

// At returns how the clause stands. Of all its parts the worst decides, and of any of them the best.
func (c *Clause) At(p Point) Breach {
	if c.parts == nil {
		return c.compare(p)
	}
	if c.need > 0 {
		return c.quorumAt(p)
	}
	decider := c.parts[0].At(p)
	for i := 1; i < len(c.parts); i++ {
		if other := c.parts[i].At(p); other.better(decider) == c.any {
			decider = other
		}
	}
	return decider
}

func (b Breach) better(other Breach) bool {
	if b.Holds != other.Holds {
		return b.Holds
	}
	return b.distance() < other.distance()
}

func (b Breach) distance() float64 {
	if b.Equality {
		return math.Abs(b.Excess)
	}
	return b.Excess
}

func (c *Clause) compare(p Point) Breach {
	if slices.ContainsFunc(c.named, func(k int) bool { return p.Inactive[k] }) {
		return settled(c.ifInactive)
	}
	excess, largest := c.difference.withLargest(p.Values)
	side, room := 0.0, rounding
	if c.relation >= equal {
		room = equalRounding
	}
	if math.IsInf(excess, 0) || math.Abs(excess) > room*largest {
		side = excess
	}
	holds := [...]bool{atMost: side <= 0, below: side < 0, equal: side == 0, unequal: side != 0}[c.relation]
	if c.unordered || c.relation == unequal || math.IsInf(excess, 0) || math.IsNaN(excess) {
		return settled(holds && !math.IsNaN(excess))
	}
	if c.relation == below {
		excess += 2 * rounding * largest
	}
	return Breach{holds, excess, largest, c.relation == equal, c}
}

func settled(holds bool) Breach {
	if holds {
		return Breach{Holds: true, Excess: math.Inf(-1)}
	}
	return Breach{Excess: math.Inf(1)}
}

// AddSlope adds the gradient of a finite Excess to gradient.
func (b Breach) AddSlope(gradient []float64, p Point) {
	b.decider.difference.addSlope(gradient, p.Values, 1)
}

// Conjuncts returns the clauses that must all hold for this one to.
func (c *Clause) Conjuncts() (all []Clause) {
	if c.parts == nil || c.any {
		return []Clause{*c}
	}
	for i := range c.parts {
		all = append(all, c.parts[i].Conjuncts()...)
	}
	return all
}

// Interval returns the values that a clause allows, if it only bounds one variable by numbers.
func (c *Clause) Interval() (low, high float64, isOne bool) {
	low, high = math.Inf(-1), math.Inf(1)
	for _, part := range c.Conjuncts() {
		sign, rest := 0.0, 0.0
		for _, t := range part.difference {
			if _, named := t.number.(variable); named && sign == 0 {
				sign = t.sign
			} else if value, fixed := t.number.(constant); fixed {
				rest += t.sign * float64(value)
			} else {
				return 0, 0, false
			}
		}
		if part.relation == below {
			rest = math.Nextafter(rest, math.Inf(1))
		}
		switch {
		case sign == 0 || part.relation > below:
			return 0, 0, false
		case sign > 0:
			high = min(high, -rest)
		default:
			low = max(low, rest)
		}
	}
	return low, high, len(c.Uses) == 1
}
