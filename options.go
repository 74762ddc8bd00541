package lode

// Options configures a search. The zero value minimises a result named "value".
type Options struct {
	// Objectives names the result to optimise. One is supported.
	Objectives []Objective
	// Budget is the number of trials in all. [Minimize] stops there (left at 0,
	// after 50). An [Optimizer] only plans by it, and goes on when asked for more.
	Budget int
	// Seed, with the trials so far, decides every suggestion.
	Seed int64
	// Start lists points to try first. Each must lie in the space.
	Start []Params
	// Initial is the number of space-filling trials before the model leads.
	// Existing trials count, and it may be 0. Nil chooses by the size of the space.
	Initial *int
	Policy  Policy
	Model   Model
	// Cores limits how many cores a suggestion takes, and never changes the
	// suggestion. Left at 0, it is GOMAXPROCS.
	Cores int
}

// Objective is a result to minimise or maximise.
type Objective struct {
	Name     string
	Maximize bool
}

// Policy decides where to look next.
type Policy struct {
	// Name is "auto" (the default), "ei", "random" or "sobol".
	Name string
}

// Model configures the Gaussian process. Whatever is not pinned here is fitted
// again after each result.
type Model struct {
	// Kernel is "matern52", "matern32", "matern12" or "rbf". Left empty, it is chosen for you.
	Kernel string
	// Noise pins the standard deviation of a measurement; 0 means exact results.
	Noise *float64
	// Warp is "auto" (the default), which lets the data choose a transformation of
	// the results, or "none". A pinned Mean or Signal, a positive Noise, or an
	// "_se" result implies "none".
	Warp string
	// Mean and Signal pin the prior mean and standard deviation, in the objective's units.
	Mean, Signal *float64
	// Lengthscales pins length scales by parameter name, in the parameter's units:
	// those of its natural logarithm on a log scale, and places in the order on a
	// rank scale. Two different categories are 1 apart.
	Lengthscales map[string]float64
}
