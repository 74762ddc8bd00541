package policy

// Options are the settings of the policies. Each reads those that it Takes.
type Options struct {
	Margin, Kappa, Constant, Epsilon *float64
	Method                           Method
	// Target, unless nil, is a value to come close to, in place of the highest.
	Target *float64
}

// Named returns every policy that a study may ask for by name, the default first.
func Named(o Options) []Policy {
	return []Policy{
		improvement(o.Target),
		BestObserved(), BestMean(), Reinterpolated(), Marginalized(), Augmented(),
		PI(o.Margin), UCB(o.Kappa), Mean(),
		KG(), KGCP(),
		MES(), OPES(), PES(),
		Thompson(o.Method),
		Lookahead(),
		Random(), Sobol(), ByLipschitz(o.Constant, o.Epsilon),
	}
}
