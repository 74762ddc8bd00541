package table

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"slices"
	"strconv"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/ledger"
	"github.com/lode/lode/internal/spec"
)

// Appended is a table that has gained rows.
type Appended struct {
	Data []byte
	// Rows holds the row of each new trial, as a spreadsheet numbers it.
	Rows []int
}

// Append reads a table of results as [File.Results] does, and returns it with a pending row
// for each trial that suggest returns. An empty file gets the format that its name says.
func (f File) Append(space lode.Space, results Measures, suggest func(history []lode.Trial) ([]lode.Trial, error), edits ...Edit) (Appended, error) {
	unchanged, isNew := Appended{Data: f.Data}, len(bytes.TrimSpace(f.Data)) == 0
	if isNew {
		var err error
		if f.Data, err = encode(f.Name, results.Sheet, queryFor(space, results).names(), nil); err != nil {
			return unchanged, err
		}
	}
	t, history, err := f.parseResults(space, results, edits...)
	if err != nil {
		return unchanged, err
	}
	known, next := len(history), ledger.NextAfter(history)
	trials, err := suggest(history)
	if err != nil || len(trials) == 0 {
		return unchanged, err
	}
	data, err := t.extended(f.Data, space, known, next, trials)
	if err != nil {
		return unchanged, err
	}
	if isNew && t.layout != nil {
		data = markedIfNeeded(data)
	}
	appended := Appended{Data: data}
	for i := range trials {
		appended.Rows = append(appended.Rows, t.last.number+1+i)
	}
	return appended, nil
}

// AppendTo is [File.Append] for a file on the disk, which it creates if it is missing.
//
// Appends to one file take turns, so each suggest sees the rows of those before it.
// The file is replaced atomically, and is left as it was on any error, suggest's included.
func AppendTo(path string, space lode.Space, results Measures, suggest func(history []lode.Trial) ([]lode.Trial, error), edits ...Edit) (Appended, error) {
	file, err := lockTarget(path)
	if err != nil {
		return Appended{}, err
	}
	defer file.unlock()
	original, err := readIfExists(path)
	if err != nil {
		return Appended{}, err
	}
	appended, err := File{path, original}.Append(space, results, suggest, edits...)
	if err != nil || len(appended.Rows) == 0 {
		return appended, err
	}
	return appended, file.replace(appended.Data, func() error {
		current, err := readIfExists(path)
		if err == nil && !bytes.Equal(current, original) {
			return fmt.Errorf("%s: another program changed it meanwhile, so no row was added; try again", path)
		}
		return err
	})
}

func readIfExists(path string) ([]byte, error) {
	data, err := readFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// addition is what a table gains.
type addition struct {
	// names head new columns, the first of which has the index firstNew.
	names    []string
	firstNew int
	// records are the new rows, as wide as the table then is.
	records [][]lode.Value
}

func (a *addition) width() int { return a.firstNew + len(a.names) }

// extended returns the file of so many known trials with more added, numbered from next, once it has read them back from it.
func (t *table) extended(data []byte, space lode.Space, known, next int, trials []lode.Trial) ([]byte, error) {
	a, err := t.plan(space, next, trials)
	if err != nil {
		return nil, err
	}
	if t.layout == nil {
		data, err = t.extendWorkbook(data, a)
	} else {
		data, err = t.extendText(data, a)
	}
	if err != nil {
		return nil, err
	}
	if len(data) > maxBytes {
		return nil, tooLarge(t.path)
	}
	_, read, err := File{t.path, data}.parseResults(space, t.query.results, t.query.edits...)
	if err != nil {
		return nil, fmt.Errorf("no row was added, as the table would not read back: %w", err)
	}
	if len(read) != known+len(trials) || !slices.EqualFunc(read[known:], trials, samePoint) {
		return nil, invalidf("%s: no row was added, as the new rows would not read back as they were written", t.place())
	}
	return data, nil
}

// samePoint allows for the last digit, which a percent format may change, and for
// the blank of an inactive parameter, which may read as a category or a past value.
func samePoint(read, written lode.Trial) bool {
	for name, x := range written.Params {
		y, found := read.Params[name]
		if near := x.IsNumber() && y.IsNumber() && math.Abs(x.Float()-y.Float()) <= 1e-15*math.Abs(x.Float()); !found || x != y && !near {
			return false
		}
	}
	return true
}

func (t *table) plan(space lode.Space, next int, trials []lode.Trial) (*addition, error) {
	a := &addition{firstNew: len(t.names)}
	if t.layout == nil {
		// A sheet's rows may have remarks beyond its header.
		for _, r := range t.rows {
			a.firstNew = max(a.firstNew, len(r.cells))
		}
	}
	names := append(slices.Clip(t.query.parameters), numberColumn)
	onPlate := trials[0].Text[spec.WellName] != ""
	if onPlate {
		names = append(names, spec.WellName)
	}
	predicted := slices.DeleteFunc(slices.Concat(t.query.results.names(), t.query.results.Derived), func(name string) bool {
		return !slices.ContainsFunc(trials, func(trial lode.Trial) bool { _, ok := trial.Predicted[name]; return ok })
	})
	for _, name := range predicted {
		prefix := ownPrefix + name
		names = append(names, prefix+"_mean", prefix+"_lower", prefix+"_upper")
	}
	columns := make([]int, len(names))
	for i, name := range names {
		column, err := t.optional(name)
		if err != nil {
			return nil, err
		}
		if columns[i] = column; column == absent {
			columns[i] = a.width()
			a.names = append(a.names, name)
		}
	}
	for i, trial := range trials {
		values := append(parameterValues(space, trial), lode.Number(float64(next+i)))
		if onPlate {
			values = append(values, lode.Text(trial.Text[spec.WellName]))
		}
		for _, name := range predicted {
			if e, ok := trial.Predicted[name]; ok {
				values = append(values, rounded(e.Mean, e.SD), rounded(e.Lower, e.SD), rounded(e.Upper, e.SD))
			} else {
				values = append(values, blank, blank, blank)
			}
		}
		record := slices.Repeat([]lode.Value{blank}, a.width())
		for j, value := range values {
			record[columns[j]] = value
		}
		a.records = append(a.records, record)
	}
	return a, nil
}

// rounded keeps the digits of a prediction down to a hundredth of its uncertainty.
func rounded(number, sd float64) lode.Value {
	if math.IsInf(number, 0) || math.IsNaN(number) {
		return blank
	}
	digits := math.Floor(math.Log10(math.Abs(number))) - math.Floor(math.Log10(sd)) + 3
	if !(digits < 15) { // also where sd is 0
		return lode.Number(number)
	}
	number, _ = strconv.ParseFloat(strconv.FormatFloat(number, 'g', int(max(digits, 3)), 64), 64)
	return lode.Number(number)
}
