package table

import (
	"math"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/lode/lode"
)

// Pool is a table of candidates, held by column.
// Its rows are the file's, in order, repeats included.
type Pool struct {
	// Space is the one given to [File.Pool], or the one that [File.PoolColumns] found.
	Space lode.Space
	// columns has a column for each parameter of Space, in its order.
	columns []poolColumn
	// noise is the standard deviation that a measurement at each row would have, and
	// NaN where the row gives none. It is nil if the table has no such column.
	noise     []float64
	noiseName string
}

// poolColumn holds one parameter of every row: in row i it is values[codes[i]].
type poolColumn struct {
	values []lode.Value
	codes  []uint32
}

// inactiveCode is the code of a row that leaves the parameter out.
const inactiveCode = math.MaxUint32

// levels returns the distinct numbers in rising order.
func (c poolColumn) levels() []float64 {
	numbers := make([]float64, len(c.values))
	for i, value := range c.values {
		numbers[i] = value.Float()
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

// Points yields each row's parameters, and its noise if it has one, in one map that it reuses.
func (p *Pool) Points(yield func(lode.Params) bool) {
	point := make(lode.Params, len(p.Space)+1)
	for row := range p.columns[0].codes {
		for i, column := range p.columns {
			if code := column.codes[row]; code == inactiveCode {
				delete(point, p.Space[i].Name)
			} else {
				point[p.Space[i].Name] = column.values[code]
			}
		}
		if delete(point, p.noiseName); p.noise != nil && !math.IsNaN(p.noise[row]) {
			point[p.noiseName] = lode.Number(p.noise[row])
		}
		if !yield(point) {
			return
		}
	}
}

// Pool reads candidates for a declared space, by the rules of [ReadPoints]. Of several sheets
// that have its columns, it takes one without the objective's, or else the study's own.
func (f File) Pool(space lode.Space, objective, sheet string, edits ...Edit) (*Pool, error) {
	q := queryFor(space, Measures{}, edits...)
	q.hint, q.without = sheet, objective
	t, err := f.open(q)
	if err != nil {
		return nil, err
	}
	return t.pool(space, objective)
}

// PoolColumns reads candidates for parameters that are known by name alone.
// A column of numbers becomes levels, in rising order, and any other categories.
func (f File) PoolColumns(names []string, objective, sheet string) (*Pool, error) {
	t, err := f.open(query{parameters: names, hint: sheet, without: objective})
	if err != nil {
		return nil, err
	}
	space := make(lode.Space, len(names))
	for i, name := range names {
		column, err := t.required(name)
		if err != nil {
			return nil, err
		}
		space[i].Name = name
		if slices.ContainsFunc(t.rows, func(r row) bool { return !r.blank(column) && !r.isNumber(column) }) {
			// Case is kept apart, lest a candidate be lost: CO is not Co.
			space[i].Values = t.categories(t.rows, column, norm.NFC.String)
		}
	}
	pool, err := t.pool(space, objective)
	if err != nil {
		return nil, err
	}
	for i := range space {
		if space[i].Values == nil {
			space[i] = lode.Levels(names[i], pool.columns[i].levels()...)
		}
	}
	return pool, nil
}

// categories returns a column's booleans if it has nothing else, and otherwise its
// texts: of those with the same key, the commonest. A cell that holds no value is
// left out, for the reading of its row to refuse.
func (t *table) categories(rows []row, column int, keyOf func(string) string) []lode.Value {
	var spellings []string
	counts := map[string]int{}
	for _, r := range rows {
		text := t.text(r, column)
		if text == "" || counts[text] == 0 && t.checkCell(r, column) != nil {
			continue
		}
		if counts[text]++; counts[text] == 1 {
			spellings = append(spellings, strings.Clone(text)) // lets go of the row
		}
	}
	allTruths := !slices.ContainsFunc(spellings, func(text string) bool { _, ok := spreadsheetTruth(text); return !ok })
	var values []lode.Value
	places := map[string]int{}
	for _, text := range spellings {
		value := lode.Text(text)
		if truth, _ := spreadsheetTruth(text); allTruths {
			value = lode.Bool(truth)
		}
		key := keyOf(value.String())
		if place, ok := places[key]; !ok {
			places[key] = len(values)
			values = append(values, value)
		} else if counts[text] > counts[values[place].String()] {
			values[place] = value
		}
	}
	return values
}

func (t *table) pool(space lode.Space, objective string) (*Pool, error) {
	columns, err := t.parameterColumns(space)
	if err != nil {
		return nil, err
	}
	noise, err := t.optional(objective + noiseSuffix)
	if err != nil {
		return nil, err
	}
	t.rows = slices.DeleteFunc(t.rows, func(r row) bool { return holdsNoPoint(r, columns) || t.isRemark(r, columns) })
	if len(t.rows) == 0 || len(space) == 0 {
		return nil, invalidf("%s: no candidate under the header", t.place())
	}
	pool := &Pool{Space: space, noiseName: objective + noiseSuffix, columns: make([]poolColumn, len(space))}
	var found faults
	for i := 0; i < len(t.rows) && !found.full(); i++ {
		if found.add(t.checkWidth(t.rows[i])); noise == absent {
			continue
		}
		sd, given, err := t.noise(t.rows[i], noise)
		if found.add(err); !given {
			sd = math.NaN()
		}
		pool.noise = append(pool.noise, sd)
	}
	for i := range columns {
		pool.columns[i] = columns[i].encode(t.rows, &found)
	}
	if len(found) > 0 {
		return nil, found.err()
	}
	return pool, nil
}

// encode reads each spelling of a text file's column once: most pools repeat a few.
func (c *parameterColumn) encode(rows []row, found *faults) poolColumn {
	const mostRemembered = 4096
	column := poolColumn{codes: make([]uint32, len(rows))}
	codes := map[string]uint32{}
	for i, r := range rows {
		code, known := codes[r.cell(c.index)]
		if !known && c.isLeftOut(r) {
			code = inactiveCode
		} else if !known {
			value, err := c.value(r)
			if found.add(err); found.full() {
				break
			} else if err != nil {
				continue
			}
			code, column.values = uint32(len(column.values)), append(column.values, value)
			if r.kinds == nil && len(codes) < mostRemembered {
				codes[r.cell(c.index)] = code
			}
		}
		column.codes[i] = code
	}
	return column
}
