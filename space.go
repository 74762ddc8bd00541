package lode

import "github.com/lode/lode/internal/spec"

// Space lists the parameters to tune: at least one, and at most 1,000.
type Space = spec.Space

// Parameter is one setting to tune. [Real], [LogReal], [Int], [Levels] and [Categories] make the usual ones.
//
//	Name                  any text but a reserved one
//	Min, Max              a range, both ends included
//	Log, Integer, Step    how the range is searched
//	Values, Scale         or else a list: levels if all are numbers, and categories otherwise
//	Descriptors           numbers that describe each of the values
//	When                  a condition on other parameters, without which this one is inactive
//	Role                  "context" or "workload" for one that the search does not choose freely
//
// See [spec.Parameter] for each field.
type Parameter = spec.Parameter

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
