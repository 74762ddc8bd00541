package policy

// Random picks points uniformly. It looks at no result, so it serves any study.
func Random() Policy { return Policy{Name: "random", Rule: RandomRule, Serves: everything} }

// Sobol follows a Sobol sequence. It looks at no result, so it serves any study.
func Sobol() Policy { return Policy{Name: "sobol", Rule: SobolRule, Serves: everything} }
