package table

import (
	"cmp"
	"maps"
	"math"
	"path/filepath"
	"slices"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/spell"
)

// ReadDescriptors returns a parameter with the descriptors in a table, whose first column, or the one under
// its name, names the categories. A parameter with no values takes those. Columns that are mostly numbers are read, with NaN for a cell that is not one.
func ReadDescriptors(path string, parameter lode.Parameter) (lode.Parameter, error) {
	f, err := Load(path)
	if err != nil {
		return parameter, err
	}
	return f.Descriptors(parameter)
}

// Descriptors is [ReadDescriptors] for a file in memory.
func (f File) Descriptors(parameter lode.Parameter) (lode.Parameter, error) {
	t, err := f.open(query{byWidth: true})
	if err != nil {
		return parameter, err
	}
	from := t.namesColumn()
	names := from
	if named := slices.Index(t.keys, fold(parameter.Name)); named >= 0 {
		names = named
	}
	t.takeUnitsOff(names + 1)
	if err := t.checkDescribed(names, parameter.Name); err != nil {
		return parameter, err
	}
	if parameter.Values == nil {
		for _, r := range t.rows {
			parameter.Values = append(parameter.Values, lode.Text(t.text(r, names)))
		}
		parameter.Values = distinct(parameter.Values)
	}
	columns, category := slices.DeleteFunc(t.numericColumns(from), func(column int) bool { return column == names }), t.categoryColumn(parameter, names)
	parameter.Descriptors = make(map[string][]float64, len(t.rows))
	first := map[string]int{}
	var found faults
	for _, r := range t.rows {
		value, err := category.value(r)
		numbers, unread := t.descriptorRow(r, columns)
		if found.add(err, unread); found.full() {
			break
		} else if err != nil || unread != nil {
			continue
		}
		name := value.String()
		if before, repeated := parameter.Descriptors[name]; !repeated {
			parameter.Descriptors[name], first[name] = numbers, r.number
		} else if slices.Compare(before, numbers) != 0 {
			found.add(t.rowErrorf(r, "%s has other numbers in row %d; keep one row for each category", quote(name), first[name]))
		}
	}
	return parameter, found.err()
}

// namesColumn returns the first column, passing over empty ones and the unnamed row numbers that pandas and R write.
func (t *table) namesColumn() int {
	for column := range len(t.names) - 1 {
		empty := !slices.ContainsFunc(t.rows, func(r row) bool { return !r.blank(column) })
		counts := t.names[column] == "" && !slices.ContainsFunc(t.rows, func(r row) bool { return !r.isNumber(column) || r.isNumber(column+1) })
		if !empty && !counts {
			return column
		}
	}
	return max(len(t.names)-1, 0)
}

// checkDescribed refuses a table that has no category, or no header, or a row that names none.
func (t *table) checkDescribed(names int, parameter string) error {
	if len(t.rows) == 0 {
		return t.rowErrorf(t.header, "no category under this header")
	}
	for _, r := range t.rows {
		if err := t.checkWidth(r); err != nil {
			return err
		}
		if err := t.checkCell(r, names); err != nil {
			return err
		}
	}
	// Columns may be numbered, but fractions are wavelengths only if the first cell is plainly a heading.
	heading := t.names[names] == "" || t.keys[names] == fold(parameter) || isAmong(t.keys[names], "name id category label")
	isFraction := func(name string) bool { return isNumeral(name) && !isDigits(name) }
	if rest := t.names[names+1:]; !heading && slices.ContainsFunc(rest, isFraction) && !slices.ContainsFunc(rest, isName) {
		return t.rowErrorf(t.header, "no header; put a row of names above the numbers")
	}
	return nil
}

// numericColumns returns those from the given one on in which numbers outnumber texts. What stands for a gap is neither.
func (t *table) numericColumns(from int) (columns []int) {
	lead := make([]int, len(t.names))
	for _, r := range t.rows {
		for column := from; column < len(lead); column++ {
			if r.isNumber(column) {
				lead[column]++
			} else if !isGap(t.text(r, column)) {
				lead[column]--
			}
		}
	}
	for column, by := range lead {
		if by > 0 {
			columns = append(columns, column)
		}
	}
	return columns
}

func isGap(text string) bool {
	return isNonFinite(text) || isSpreadsheetError(text) || slices.Contains([]string{"", "-", "–", "—", "?", "n/a", "na", "nd", "n.d.", "none", "null"}, fold(text))
}

func (t *table) descriptorRow(r row, columns []int) (numbers []float64, err error) {
	numbers = make([]float64, len(columns))
	for j, column := range columns {
		switch {
		case r.isNumber(column):
			numbers[j], err = t.number(r, column)
		case r.kind(column) == kindUncalculated:
			err = t.checkCell(r, column)
		default:
			numbers[j] = math.NaN()
		}
		if err != nil {
			return nil, err
		}
	}
	return numbers, nil
}

func distinct(values []lode.Value) []lode.Value {
	seen := make(map[lode.Value]bool, len(values))
	return slices.DeleteFunc(values, func(value lode.Value) bool {
		defer func() { seen[value] = true }()
		return seen[value]
	})
}

// Attach describes one of the draft's parameters by a table, whose categories then become its values. The study file is to lie in folder.
func (d *Draft) Attach(name, path, folder string) error {
	i := slices.IndexFunc(d.Space, func(p lode.Parameter) bool { return fold(p.Name) == fold(name) })
	if i < 0 {
		return invalidf("%s: the draft has no parameter %s to describe%s", path, quote(name), spell.Hint(name, queryFor(d.Space, Measures{}).parameters))
	}
	name = d.Space[i].Name
	tried, err := ReadDescriptors(path, lode.Parameter{Name: name, Values: d.Space[i].Values})
	if err != nil {
		return err
	}
	for _, value := range tried.Values {
		if _, described := tried.Descriptors[value.String()]; !described {
			return invalidf("%s: there is no row for %s, which the results have%s", path, quote(value.String()), spell.Hint(value.String(), slices.Sorted(maps.Keys(tried.Descriptors))))
		}
	}
	if path, err = PathFrom(folder, path); err != nil {
		return err
	}
	if d.Descriptors == nil {
		d.Descriptors = map[string]string{}
	}
	d.Space[i], d.Descriptors[name] = lode.Parameter{Name: name, When: d.Space[i].When, Values: tried.Values}, path
	d.remarkf("%s may be any of the %d categories in %s; list values to keep to fewer.", quote(name), len(tried.Descriptors), d.Descriptors[name])
	return nil
}

// PathFrom returns a path as a study file in the given folder is to name it.
func PathFrom(folder, path string) (string, error) {
	if !filepath.IsAbs(path) {
		from, err := filepath.Abs(folder)
		to, errTo := filepath.Abs(path)
		if err := cmp.Or(err, errTo); err != nil {
			return "", err
		}
		if path, err = filepath.Rel(from, to); err != nil {
			path = to // It is on another drive.
		}
	}
	return filepath.ToSlash(path), nil
}
