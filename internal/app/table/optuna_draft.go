package table

import (
	"slices"
	"strings"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/spec"
)

// explainBlanks says why a draft's parameters are blank in some of Optuna's complete trials. Either the objective
// did not ask for the parameter, which is then conditional, or its value was None.
func (t *table) explainBlanks(d *Draft, rows []row) error {
	columns, err := t.parameterColumns(d.Space)
	if err != nil {
		return err
	}
	var points []lode.Params
	for _, r := range rows {
		if !strings.EqualFold(t.text(r, slices.Index(t.names, stateColumn)), string(lode.Complete)) {
			continue // It may have ended before it asked for every parameter.
		}
		point := lode.Params{}
		for _, column := range columns {
			if r.blank(column.index) {
				continue
			}
			if point[column.name], err = column.value(r); err != nil {
				return err
			}
		}
		points = append(points, point)
	}
	var explained lode.Space
	for k, p := range d.Space {
		if !slices.ContainsFunc(points, func(point lode.Params) bool { _, active := point[p.Name]; return !active }) {
			explained = append(explained, p)
			continue
		}
		categories, mostValues := p.Values, len(points)
		if numbers := t.numbers(rows, columns[k].index); categories == nil && p.Integer {
			categories = lode.Levels("", slices.Compact(slices.Sorted(slices.Values(numbers)))...).Values
		}
		if p.Values != nil { // None explains these blanks too, so a condition must be more than chance.
			mostValues /= 2
		}
		switch p.When = InferCondition(d.Space, points, p.Name, mostValues); {
		case p.When != "":
			d.remarkf("%s has a value only where %s, so it is conditional.", quote(p.Name), p.When)
		case categories != nil && len(categories) <= mostLevels:
			p = lode.Parameter{Name: p.Name, Values: append([]lode.Value{spec.Null}, categories...)}
			d.remarkf("%s is blank in some trials, which is taken for None.", quote(p.Name))
		default:
			d.remarkf("Left out %s: it is blank in some trials, and no one parameter tells in which. Add it with its \"when\".", quote(p.Name))
			continue
		}
		explained = append(explained, p)
	}
	d.Space = explained
	return nil
}
