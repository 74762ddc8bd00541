package table

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lode/lode"
)

// InferCondition returns an expression on one other parameter that holds at just those points which have a value
// for the named one, or "". Of several it takes the one whose parameter has fewest distinct values, as that is
// least likely to fit by chance. With more than mostValues, a parameter is passed over.
func InferCondition(space lode.Space, points []lode.Params, name string, mostValues int) (when string) {
	for _, parent := range space {
		var with, without []lode.Value
		covers := parent.Name != name
		for _, point := range points {
			value, parentActive := point[parent.Name]
			switch _, active := point[name]; {
			case active:
				with, covers = append(with, value), covers && parentActive
			case parentActive:
				without = append(without, value)
			}
		}
		// A parent is active at more points than its child, so no conditions go in a circle.
		if !covers || len(with) == 0 || len(without) == 0 {
			continue
		}
		with, without = distinct(with), distinct(without)
		if count := len(with) + len(without); count <= mostValues {
			if test := separate(parent, with, without); test != "" {
				when, mostValues = spellName(parent.Name)+test, count-1
			}
		}
	}
	return when
}

// separate returns a comparison, without its left side, that holds for some values of a parameter and not for the others.
func separate(p lode.Parameter, with, without []lode.Value) string {
	if isNumeric(p) {
		low, high := span(with)
		switch lowest, highest := span(without); {
		case low > highest:
			return fmt.Sprint(" >= ", lode.Number(low))
		case high < lowest:
			return fmt.Sprint(" <= ", lode.Number(high))
		case p.Values == nil && !p.Integer || len(with) > mostLevels:
			return ""
		}
	}
	literals := make([]string, len(with))
	for i, value := range with {
		if slices.Contains(without, value) {
			return ""
		}
		if literals[i] = value.String(); !value.IsNumber() && value != lode.Bool(value.Bool()) {
			literals[i] = strconv.Quote(literals[i])
		}
	}
	if len(literals) == 1 {
		return " == " + literals[0]
	}
	return " in [" + strings.Join(literals, ", ") + "]"
}

func span(values []lode.Value) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, value := range values {
		low, high = min(low, value.Float()), max(high, value.Float())
	}
	return low, high
}
