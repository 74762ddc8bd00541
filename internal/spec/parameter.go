package spec

// Space lists the parameters to tune: at least one, and at most 1,000.
type Space []Parameter

// Parameter is one setting to tune: either a range from Min to Max, both
// included, or a list of Values. A range with Min equal to Max is a constant.
//
// A name may be any text but "trial", "slot", and those that start with "lode_"
// or end in "_se". Two names may not differ in case alone.
type Parameter struct {
	Name string
	// When, unless empty, is an expression on other parameters, such as `solver == "sgd"`. Where it is
	// false this one is inactive: absent from a suggestion, and of no effect on the model.
	When string
	// Role, unless empty, says that the search does not choose this parameter freely.
	//
	//	context    nobody chooses it, as with the humidity: see [Options.Given]
	//	fidelity   a trial is cheaper and rougher at a lower value, and only the highest counts for the best
	//	workload   the settings must be good over all its Values, and a trial runs one: see [Options.Average]
	Role string

	Min, Max float64
	// Log searches the range by ratios. Min must be above 0.
	Log bool
	// Integer keeps to whole numbers.
	Integer bool
	// Step keeps to Min, Min+Step, and so on up to Max. It cannot be combined with Log.
	Step float64

	// Values are ordered levels if all are numbers, and categories otherwise.
	Values []Value
	// Scale says how far apart the model puts levels: "rank" (evenly), "linear" or
	// "log". Left empty, it is chosen from their spacing.
	Scale string
	// Descriptors, unless nil, holds numbers that describe each of the Values, under its String. The Values are then
	// categories, and a result for one informs those like it. Rows are equally long, in any units, with NaN for a gap.
	Descriptors map[string][]float64 `json:",omitempty"`
}
