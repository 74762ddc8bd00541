package table

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/spec"
)

// parameterColumn reads one parameter's cells by its declared type.
type parameterColumn struct {
	table   *table
	name    string
	index   int
	numeric bool
	past    *lode.Value
	// conditional marks a parameter that may be inactive, and so have no value.
	// constant marks one that has a single value, which may be filled down ahead.
	conditional, constant bool
	// role is the parameter's. A point may leave such a parameter open, though most trials may not.
	role string
	// A category is known by its exact text, by its folded text or, if it is or
	// looks like a number, by that. A key that two share is left out.
	exact, folded map[string]lode.Value
	// structured holds null, lists and mappings by their [looseKey].
	structured   map[string]lode.Value
	numbers      map[float64]lode.Value
	listsNumbers bool
}

func isNumeric(parameter lode.Parameter) bool {
	return parameter.Descriptors == nil && !slices.ContainsFunc(parameter.Values, func(v lode.Value) bool { return !v.IsNumber() })
}

func (t *table) parameterColumns(space lode.Space) ([]parameterColumn, error) {
	columns := make([]parameterColumn, len(space))
	var found faults
	for i, parameter := range space {
		find, past := t.required, t.query.editOf(parameter.Name).Past
		if past != nil || parameter.Role != "" && t.query.results.Objectives == nil {
			find = t.optional
		}
		index, err := find(parameter.Name)
		found.add(err)
		c := parameterColumn{table: t, name: parameter.Name, index: index, numeric: isNumeric(parameter), past: past, conditional: parameter.When != "", role: parameter.Role}
		c.constant = len(parameter.Values) == 1 && slices.ContainsFunc(space, func(other lode.Parameter) bool { return len(other.Values) != 1 })
		if c.numeric {
			t.readAsNumbers(index)
		} else {
			c.list(parameter.Values)
			c.structured = uniquely(parameter.Values, func(v lode.Value) (string, bool) {
				return looseKey(v.String()), spec.IsStructured(v) || v == lode.Text("None") && t.isOptunas()
			})
		}
		columns[i] = c
	}
	return columns, found.err()
}

// categoryColumn reads any column as a parameter's categories.
func (t *table) categoryColumn(parameter lode.Parameter, index int) parameterColumn {
	c := parameterColumn{table: t, name: parameter.Name, index: index}
	c.list(parameter.Values)
	return c
}

func (c *parameterColumn) list(categories []lode.Value) {
	c.listsNumbers = slices.ContainsFunc(categories, lode.Value.IsNumber)
	c.exact = uniquely(categories, func(v lode.Value) (string, bool) { return v.String(), true })
	c.folded = uniquely(categories, func(v lode.Value) (string, bool) { return fold(v.String()), true })
	c.numbers = uniquely(categories, func(v lode.Value) (float64, bool) {
		number, err := strconv.ParseFloat(v.String(), 64)
		return number, err == nil
	})
}

// uniquely indexes the values whose key no other value has.
func uniquely[K comparable](values []lode.Value, keyOf func(lode.Value) (K, bool)) map[K]lode.Value {
	index := make(map[K]lode.Value, len(values))
	var shared []K
	for _, value := range values {
		if key, ok := keyOf(value); ok {
			if _, taken := index[key]; taken {
				shared = append(shared, key)
			}
			index[key] = value
		}
	}
	for _, key := range shared {
		delete(index, key)
	}
	return index
}

// isLeftOut reports the cell of a conditional parameter that holds no value: a blank, or what people write for one.
func (c *parameterColumn) isLeftOut(r row) bool {
	if c.role != "" && c.past == nil && r.blank(c.index) {
		return !c.lists(blank)
	}
	if !c.conditional || c.past != nil && r.blank(c.index) {
		return false
	}
	_, listed := c.listed(r)
	return !listed && slices.Contains([]string{"", "-", "–", "—", "n/a", "na", "nan"}, strings.ToLower(c.table.text(r, c.index)))
}

func (c *parameterColumn) value(r row) (lode.Value, error) {
	if c.past != nil && r.blank(c.index) && (c.index == absent || !c.lists(blank)) {
		return *c.past, nil
	}
	if c.numeric {
		number, err := c.table.number(r, c.index)
		return lode.Number(number), err
	}
	if value, ok := c.listed(r); ok {
		return value, nil
	}
	if err := c.table.checkCell(r, c.index); err != nil {
		return lode.Value{}, err
	}
	// A spreadsheet respells whatever looks like a number or a truth value.
	if len(c.numbers) > 0 && r.isNumber(c.index) {
		number, err := c.table.number(r, c.index)
		if value, ok := c.numbers[number]; ok && err == nil {
			return value, nil
		}
		if c.listsNumbers {
			return lode.Number(number), err
		}
	}
	text := c.table.text(r, c.index)
	if truth, ok := truthOf(text); ok && (c.lists(lode.Bool(true)) || c.lists(lode.Bool(false))) {
		return lode.Bool(truth), nil
	}
	return lode.Text(text), nil
}

func (c *parameterColumn) lists(value lode.Value) bool { return c.exact[value.String()] == value }

// listed finds a cell among the categories. An escape is tried in a workbook
// too, though last, as it survives the conversion of a text file.
func (c *parameterColumn) listed(r row) (lode.Value, bool) {
	cell := r.cell(c.index)
	spellings := [...]string{unescape(cell), cell, unescape(trim(cell)), trim(cell)}
	if c.table.layout == nil {
		spellings = [...]string{cell, trim(cell), spellings[0], spellings[2]}
	}
	for _, spelling := range spellings {
		if value, ok := c.exact[spelling]; ok {
			return value, true
		}
	}
	value, ok := c.folded[fold(unescape(trim(cell)))]
	if !ok && len(c.structured) > 0 {
		if json.Unmarshal([]byte(cell), &value) == nil { // which spells its numbers and escapes in one way
			cell = value.String()
		}
		value, ok = c.structured[looseKey(cell)]
	}
	return value, ok
}

var pythonic = strings.NewReplacer(" ", "", `"`, "", "'", "", ",)", "]", "(", "[", ")", "]", "none", "null")

// looseKey is the same for a value as JSON and Python write it: [64,null] and (64, None). pandas leaves None blank.
func looseKey(text string) string { return cmp.Or(pythonic.Replace(strings.ToLower(text)), "null") }

// spreadsheetTruth reads the words that spreadsheets, in the commonest languages, save truth values as.
func spreadsheetTruth(text string) (truth, ok bool) {
	switch strings.ToLower(text) {
	case "true", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar":
		return true, true
	case "false", "falsch", "faux", "falso", "onwaar":
		return false, true
	default:
		return false, false
	}
}

// truthOf also reads what people type for a parameter that is known to be a boolean.
func truthOf(text string) (truth, ok bool) {
	switch strings.ToLower(text) {
	case "yes", "y", "on", "1", "1.0":
		return true, true
	case "no", "n", "off", "0", "0.0":
		return false, true
	default:
		return spreadsheetTruth(text)
	}
}

// holdsNoPoint reports a row that has only remarks, or a run number filled in ahead of time.
// Where the empty text is a category of every parameter, blanks are a point like any other.
func holdsNoPoint(r row, columns []parameterColumn) bool {
	blanksArePoint := true
	for i := range columns {
		if !r.blank(columns[i].index) {
			return false
		}
		blanksArePoint = blanksArePoint && columns[i].lists(lode.Text(""))
	}
	return !blanksArePoint
}

// isRemark reports a row whose one cell has some words that are no value, as a heading or a footnote has.
func (t *table) isRemark(r row, columns []parameterColumn) bool {
	column := slices.IndexFunc(r.cells, isFilled)
	if slices.ContainsFunc(r.cells[column+1:], isFilled) || !strings.Contains(t.text(r, column), " ") || unicode.IsDigit(rune(t.text(r, column)[0])) {
		return false
	}
	return slices.ContainsFunc(columns, func(c parameterColumn) bool {
		_, listed := c.listed(r)
		return c.index == column && !listed && !r.isNumber(column) && (c.numeric || len(columns) > 1)
	})
}

// point reads a row's parameters.
func (t *table) point(r row, columns []parameterColumn) (lode.Params, error) {
	if err := t.checkWidth(r); err != nil {
		return nil, err
	}
	params := make(lode.Params, len(columns))
	var found faults
	for i := range columns {
		if columns[i].isLeftOut(r) {
			continue
		}
		value, err := columns[i].value(r)
		found.add(err)
		params[columns[i].name] = value
	}
	return params, found.err()
}

// checkRoles refuses a row that lacks the value of a parameter with a role. One with no result may leave its context blank.
func (t *table) checkRoles(r row, columns []parameterColumn, trial lode.Trial) error {
	for i := range columns {
		switch _, given := trial.Params[columns[i].name]; {
		case given || columns[i].role == "":
		case columns[i].role != spec.Context:
			return t.cellErrorf(r, columns[i].index, "every row needs its %s", columns[i].role)
		case trial.State == lode.Complete || trial.State == lode.Pruned:
			return t.cellErrorf(r, columns[i].index, "a row with a result needs the context that held; only one without may leave it blank")
		}
	}
	return nil
}

// noise reads a standard deviation, which may be left out.
func (t *table) noise(r row, column int) (sd float64, given bool, err error) {
	if r.blank(column) || !r.isNumber(column) && outcomeOf(t.text(r, column)) != "" {
		return 0, false, nil
	}
	if sd, err = t.number(r, column); err == nil && sd < 0 {
		err = t.cellErrorf(r, column, "a standard deviation cannot be negative")
	}
	return sd, err == nil, err
}
