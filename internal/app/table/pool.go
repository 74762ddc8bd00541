package table

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/lode/lode"
)

// Pool is a table of candidates, held by column in four bytes a cell.
// Its rows are the file's, in order, repeats included.
type Pool struct {
	// Space is the one given to [ReadPool], or the one that [ReadPoolColumns] found.
	Space lode.Space
	// Columns has a column for each parameter of Space, in its order.
	Columns []PoolColumn
	// Noise is the standard deviation that a measurement at each row would have, and
	// NaN where the row gives none. It is nil if the table has no such column.
	Noise []float64
}

// PoolColumn holds one parameter of every row: in row i it is Values[Codes[i]].
type PoolColumn struct {
	// Values are distinct, in the order of their first rows.
	Values []lode.Value
	Codes  []uint32
}

// Len returns the number of rows, which is at least one.
func (p *Pool) Len() int { return len(p.Columns[0].Codes) }

// Point returns the parameters of a row.
func (p *Pool) Point(row int) lode.Params {
	point := make(lode.Params, len(p.Space))
	for i, column := range p.Columns {
		point[p.Space[i].Name] = column.Values[column.Codes[row]]
	}
	return point
}

// ReadPool reads candidates for a declared space, by the rules of [ReadPoints].
func ReadPool(path string, space lode.Space, objective string) (*Pool, error) {
	t, err := open(path, queryFor(space, ""))
	if err != nil {
		return nil, err
	}
	return t.pool(space, objective)
}

// ReadPoolColumns reads candidates for parameters that are known by name alone.
// A column of numbers becomes levels, in rising order, and any other categories.
func ReadPoolColumns(path string, names []string, objective string) (*Pool, error) {
	t, err := open(path, query{parameters: names})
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
			space[i].Values = slices.Clone(pool.Columns[i].Values)
			slices.SortFunc(space[i].Values, func(a, b lode.Value) int { return cmp.Compare(a.Float(), b.Float()) })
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
	t.rows = slices.DeleteFunc(t.rows, func(r row) bool { return holdsNoPoint(r, columns) })
	if len(t.rows) == 0 || len(space) == 0 {
		return nil, invalidf("%s: no candidate under the header", t.place())
	}
	pool := &Pool{Space: space, Columns: make([]PoolColumn, len(space))}
	for _, r := range t.rows {
		if err := t.checkWidth(r); err != nil {
			return nil, err
		}
		if noise == absent {
			continue
		}
		sd, given, err := t.noise(r, noise)
		if err != nil {
			return nil, err
		}
		if !given {
			sd = math.NaN()
		}
		pool.Noise = append(pool.Noise, sd)
	}
	for i := range columns {
		if pool.Columns[i], err = columns[i].encode(t.rows); err != nil {
			return nil, err
		}
	}
	return pool, nil
}

func (c *parameterColumn) encode(rows []row) (PoolColumn, error) {
	column := PoolColumn{Codes: make([]uint32, len(rows))}
	codes := map[lode.Value]uint32{}
	for i, r := range rows {
		value, err := c.value(r)
		if err != nil {
			return column, err
		}
		code, known := codes[value]
		if !known {
			code = uint32(len(column.Values))
			codes[value] = code
			column.Values = append(column.Values, value)
		}
		column.Codes[i] = code
	}
	return column, nil
}
