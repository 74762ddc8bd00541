package main

func (g *generator) formulas() formulas[batch] { return formulas[batch]{g} }

// longVectors is how many vectors the registers hold through a long formula.
func (g *generator) longVectors() int { return g.lanes / 2 }

func (g *generator) sqrt() { g.elementwise(1, g.root) }
func (g *generator) exp()  { g.elementwise(g.longVectors(), g.formulas().exp) }
func (g *generator) sin()  { g.elementwise(g.longVectors(), g.formulas().sin) }
func (g *generator) cos()  { g.elementwise(g.longVectors(), g.formulas().cos) }

func (g *generator) matern() {
	k, slope, r2 := g.base("k"), g.base("slope"), g.base("r2")
	wanted, chosen := g.length("slope"), g.integer("order")
	for _, order := range maternOrders {
		other := g.newLabel("other")
		g.CMPQ(chosen, imm(order))
		g.JNE(other)
		g.strips(g.length("k"), g.longVectors(), func(s strip) {
			values, slopes := g.formulas().matern(s.load(r2), order)
			s.store(k, values)
			skip := g.newLabel("skip")
			g.TESTQ(wanted, wanted)
			g.JEQ(skip)
			s.store(slope, slopes())
			g.mark(skip)
		})
		g.mark(other)
	}
}
