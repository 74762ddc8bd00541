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
	// Filled describes each of them that was there already, as "12" or "12 (EXP-011)".
	Filled []string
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
	numbers := make([]int, len(history))
	for i, trial := range history {
		numbers[i] = trial.Number
	}
	next := ledger.NextAfter(history)
	trials, err := suggest(history)
	if err != nil || len(trials) == 0 {
		return unchanged, err
	}
	a, err := t.plan(space, next, trials)
	if err != nil {
		return unchanged, err
	}
	var appended Appended
	for _, e := range a.entries {
		if appended.Rows = append(appended.Rows, e.number); !e.blank(t.id) {
			appended.Filled = append(appended.Filled, fmt.Sprintf("%d (%s)", e.number, t.text(e.row, t.id)))
		} else if !e.isFresh {
			appended.Filled = append(appended.Filled, strconv.Itoa(e.number))
		}
	}
	t.keepNumbers(a, numbers)
	if appended.Data, err = t.extended(f.Data, a); err != nil {
		return unchanged, err
	}
	if err := t.checkReadBack(appended.Data, space, len(numbers), next, trials); err != nil {
		return unchanged, err
	}
	if isNew && t.layout != nil {
		appended.Data = markedIfNeeded(appended.Data)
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
	entries  []entry
	// number is the column of the trials' numbers.
	number int
}

func (a *addition) width() int { return a.firstNew + len(a.names) }

// keepNumbers writes down the number of each trial below a row that is filled in, as it would otherwise count on from that row's. It sorts the entries.
func (t *table) keepNumbers(a *addition, numbers []int) {
	byRow := func(a, b entry) int { return a.number - b.number }
	first := slices.MinFunc(a.entries, byRow).number
	for i, source := range t.sources {
		if r := t.rows[source]; r.number > first && r.blank(a.number) {
			values := slices.Repeat([]lode.Value{blank}, len(a.entries[0].values))
			values[a.number] = lode.Number(float64(numbers[i]))
			a.entries = append(a.entries, entry{row: r, values: values})
		}
	}
	slices.SortFunc(a.entries, byRow)
}

func (t *table) extended(data []byte, a *addition) (_ []byte, err error) {
	if t.layout == nil {
		data, err = t.extendWorkbook(data, a)
	} else {
		data, err = t.extendText(data, a)
	}
	if len(data) > maxBytes {
		return nil, tooLarge(t.path)
	}
	return data, err
}

// checkReadBack reads a file that had so many known trials, and has gained more, numbered from next.
func (t *table) checkReadBack(data []byte, space lode.Space, known, next int, trials []lode.Trial) error {
	_, read, err := File{t.path, data}.parseResults(space, t.query.results, t.query.edits...)
	if err != nil {
		return fmt.Errorf("no row was added, as the table would not read back: %w", err)
	}
	total := len(read)
	read = slices.DeleteFunc(read, func(trial lode.Trial) bool { return trial.Number < next })
	slices.SortFunc(read, func(a, b lode.Trial) int { return a.Number - b.Number })
	if total != known+len(trials) || !slices.EqualFunc(read, trials, samePoint) {
		return invalidf("%s: no row was added, as the new rows would not read back as they were written", t.place())
	}
	return nil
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
	a, columns, err := t.columnsFor(names)
	if err != nil {
		return nil, err
	}
	a.number = columns[len(space)]
	points := make([]lode.Params, len(trials))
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
		record := slices.Repeat([]lode.Value{blank}, max(a.width(), len(t.names)))
		for j, value := range values {
			record[columns[j]] = value
		}
		a.entries, points[i] = append(a.entries, entry{values: record}), trial.Params
	}
	t.assignRows(a.entries, points)
	t.copyFollowers(a.entries, columns[:len(space)])
	for _, e := range a.entries {
		for _, column := range columns[:len(space)] {
			if !e.blank(column) { // A candidate's cells, or a constant, stay as they are written.
				e.values[column] = blank
			}
		}
	}
	return a, nil
}

// columnsFor returns the column of each name, and an addition with those that the table lacks.
func (t *table) columnsFor(names []string) (*addition, []int, error) {
	a, columns := &addition{}, make([]int, len(names))
	for i, name := range names {
		var err error
		if columns[i], err = t.optional(name); err != nil {
			return nil, nil, err
		} else if columns[i] == absent {
			a.names = append(a.names, name)
		}
	}
	a.firstNew = t.firstFreeColumn(len(a.names))
	for i, name := range names {
		if columns[i] == absent {
			columns[i] = a.firstNew + slices.Index(a.names, name)
		}
	}
	return a, columns, nil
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
