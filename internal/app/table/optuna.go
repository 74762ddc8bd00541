package table

import (
	"slices"
	"strconv"
	"strings"
)

// Optuna's trials_dataframe() has the columns number, value, params_NAME,
// user_attrs_NAME and state, among others. With named metrics, value is value_NAME;
// with several objectives there is a values_NAME or values_INDEX for each.
const (
	optunaParameter = "params_"
	optunaAttribute = "user_attrs_"
	optunaValue     = "value"
)

func isOptunaHeader(names []string, q query) bool {
	return slices.Contains(names, "state") && !slices.Contains(names, stateColumn) &&
		slices.ContainsFunc(names, isOptunaValue) &&
		slices.ContainsFunc(names, func(name string) bool {
			return strings.HasPrefix(name, optunaParameter) && !slices.Contains(q.parameters, name)
		})
}

func isOptunaValue(name string) bool {
	return name == optunaValue || strings.HasPrefix(name, "value_") || strings.HasPrefix(name, "values_")
}

// fromOptunaHeader returns the names that the same table would have if lode had
// written it. Optuna's own bookkeeping gets none.
func fromOptunaHeader(header []string, q query) []string {
	names := make([]string, len(header))
	for i, name := range header {
		parameter, isParameter := strings.CutPrefix(name, optunaParameter)
		switch {
		case isParameter:
			names[i] = parameter
		case name == "state":
			names[i] = stateColumn
		case isOwn(name) || slices.ContainsFunc(q.results.names(), func(result string) bool { return strings.EqualFold(name, result) }):
			names[i] = name
		}
	}
	taken := func(name string) bool {
		return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
	}
	for i, name := range header {
		if names[i] != "" || !isOptunaValue(name) && !strings.HasPrefix(name, optunaAttribute) {
			continue
		}
		names[i] = name
		if short := optunaResultName(name); !taken(short) {
			names[i] = short
		}
	}
	for k, objective := range q.results.Objectives {
		unnamed := optunaValue
		if len(q.results.Objectives) > 1 {
			unnamed = "values_" + strconv.Itoa(k)
		}
		if i := slices.Index(header, unnamed); i >= 0 && !taken(objective) {
			names[i] = objective
		}
	}
	return names
}

func optunaResultName(name string) string {
	for _, prefix := range []string{optunaAttribute, "value_", "values_"} {
		if rest, ok := strings.CutPrefix(name, prefix); ok && strings.Trim(rest, "0123456789") != "" {
			return rest
		}
	}
	return name
}
