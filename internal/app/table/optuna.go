package table

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lode/lode"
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

func (t *table) isOptunas() bool { return isOptunaHeader(t.header.cells, t.query) }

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
		// An attribute stands for an objective only under its very name: Loss may be another figure than loss.
		short := optunaResultName(name)
		isNamesake := func(objective string) bool { return objective != short && strings.EqualFold(objective, short) }
		if !taken(short) && (isOptunaValue(name) || !slices.ContainsFunc(q.results.Objectives, isNamesake)) {
			names[i] = short
		}
	}
	// The objectives that have no column by now take the values that the study has no other use for. Numbered
	// ones go in order. Named ones are sorted by name in the table, so only a single one can be told.
	var spare []int
	lacking := slices.DeleteFunc(slices.Clone(q.results.Objectives), taken)
	for i, name := range header {
		if isOptunaValue(name) && !slices.ContainsFunc(q.results.names(), func(result string) bool { return strings.EqualFold(result, names[i]) }) {
			spare = append(spare, i)
		}
	}
	for k, objective := range q.results.Objectives {
		i := slices.Index(header, "values_"+strconv.Itoa(k))
		if len(spare) == 1 && len(lacking) == 1 && i < 0 {
			i = spare[0]
		}
		if slices.Contains(spare, i) && slices.Contains(lacking, objective) {
			names[i] = objective
		}
	}
	return names
}

// isCutShort reports a trial of Optuna's that ended, or was exported, before it had asked for every active parameter.
// It has no point to learn from.
func (t *table) isCutShort(r row, c *resultColumns) bool {
	if c.optunaSpace == nil || strings.EqualFold(t.text(r, c.state), string(lode.Complete)) {
		return false
	}
	point := lode.Params{}
	for _, column := range c.parameters {
		value, err := column.value(r)
		if _, listed := column.listed(r); r.blank(column.index) && !listed && column.past == nil {
			continue
		} else if err != nil {
			return false // Reading the row says why.
		}
		point[column.name] = value
	}
	_, err := c.optunaSpace.Encode(nil, make([]float64, len(c.parameters)), point)
	return err != nil
}

func optunaResultName(name string) string {
	for _, prefix := range []string{optunaAttribute, "value_", "values_"} {
		if rest, ok := strings.CutPrefix(name, prefix); ok && strings.Trim(rest, "0123456789") != "" {
			return rest
		}
	}
	return name
}
