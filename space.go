package lode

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
}

// Real returns a parameter that takes any number from low to high.
func Real(name string, low, high float64) Parameter {
	return Parameter{Name: name, Min: low, Max: high}
}

// LogReal returns a positive parameter that is searched by ratios, such as a learning rate.
func LogReal(name string, low, high float64) Parameter {
	return Parameter{Name: name, Min: low, Max: high, Log: true}
}

// Int returns a parameter that takes the whole numbers from low to high.
func Int(name string, low, high int) Parameter {
	return Parameter{Name: name, Min: float64(low), Max: float64(high), Integer: true}
}

// Levels returns a parameter that takes one of some ordered numbers.
func Levels(name string, levels ...float64) Parameter {
	return listed(name, levels, Number)
}

// Categories returns a parameter that takes one of some unordered texts.
func Categories(name string, categories ...string) Parameter {
	return listed(name, categories, Text)
}

func listed[T float64 | string](name string, items []T, value func(T) Value) Parameter {
	values := make([]Value, len(items))
	for i, item := range items {
		values[i] = value(item)
	}
	return Parameter{Name: name, Values: values}
}
