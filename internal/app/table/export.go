package table

import (
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/ledger"
)

// blank is the value of a cell that holds nothing.
var blank = lode.Text("")

// WriteTrials writes trials as CSV for a program to read, with no text escaped.
// [ReadResults] reads back all of them that a model or a comparison goes by.
func WriteTrials(w io.Writer, space lode.Space, measures Measures, trials []lode.Trial) error {
	header, records := tabulate(space, measures, trials)
	return writeRecords(w, header, records)
}

func writeRecords(w io.Writer, header []string, records [][]lode.Value) error {
	rows := make([][]string, len(records))
	for i, record := range records {
		rows[i] = make([]string, len(record))
		for column, value := range record {
			rows[i][column] = cellText(value)
		}
	}
	return WriteCSV(w, header, rows)
}

// Export saves the table of [WriteTrials] for a spreadsheet, in which no text
// becomes a formula: as xlsx or TSV if the name says so, and otherwise as CSV.
// It replaces an existing file atomically.
func Export(path string, space lode.Space, measures Measures, trials []lode.Trial) error {
	header, records := tabulate(space, measures, trials)
	return save(path, measures.Sheet, header, records)
}

// Encode returns what [Export] would save in a file of that name.
func Encode(name string, space lode.Space, measures Measures, trials []lode.Trial) ([]byte, error) {
	header, records := tabulate(space, measures, trials)
	return encode(name, measures.Sheet, header, records)
}

// WithRetired adds to a space, by name alone, the parameters that only its trials still have.
func WithRetired(space lode.Space, trials []lode.Trial) lode.Space {
	retired := lode.Params{}
	for _, trial := range trials {
		maps.Copy(retired, trial.Params)
	}
	for _, parameter := range space {
		delete(retired, parameter.Name)
	}
	space = slices.Clip(space)
	for _, name := range slices.Sorted(maps.Keys(retired)) {
		space = append(space, lode.Parameter{Name: name})
	}
	return space
}

func save(path, sheet string, header []string, records [][]lode.Value) error {
	data, err := encode(path, sheet, header, records)
	if err != nil {
		return err
	}
	file, err := lockTarget(path)
	if err != nil {
		return err
	}
	defer file.unlock()
	return file.replace(data, func() error { return nil })
}

// encode returns a new file in the format that its name says.
func encode(path, sheet string, header []string, records [][]lode.Value) ([]byte, error) {
	if len(records) > maxRows {
		return nil, tooManyRows(path)
	}
	records = append([][]lode.Value{texts(header)}, records...)
	switch extension := strings.ToLower(filepath.Ext(path)); extension {
	case ".xlsx":
		data, err := encodeWorkbook(sheet, records)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		return data, nil
	case ".tsv", ".tab":
		return encodeText('\t', records), nil
	case ".xls", ".xlsm", ".xlsb", ".ods", ".numbers", ".json":
		return nil, invalidf("%s: a new table is written as .csv, .tsv or .xlsx, not as %s", path, extension)
	default:
		return encodeText(',', records), nil
	}
}

func tabulate(space lode.Space, measures Measures, trials []lode.Trial) (header []string, records [][]lode.Value) {
	parameters := queryFor(space, measures).parameters
	reported := map[string]bool{}
	for _, trial := range trials {
		for name := range trial.Results {
			reported[name] = true
		}
		for name := range trial.Text {
			reported[name] = true
		}
	}
	maps.DeleteFunc(reported, func(name string, _ bool) bool {
		return slices.Contains(measures.names(), name) || isOwn(name) || slices.Contains(parameters, name)
	})
	results := append(measures.names(), slices.Sorted(maps.Keys(reported))...)

	header = slices.Concat([]string{numberColumn}, parameters, results)
	last := bookkeepingColumns(trials)
	for _, column := range last {
		header = append(header, column.name)
	}
	for _, trial := range trials {
		record := append(make([]lode.Value, 0, len(header)), lode.Number(float64(trial.Number)))
		record = append(record, parameterValues(space, trial)...)
		for _, name := range results {
			value := lode.Text(trial.Text[name])
			if result, ok := trial.Results[name]; ok && ledger.Spelling(trial.Results, trial.Text, name) == "" {
				value = lode.Number(result)
			}
			record = append(record, value)
		}
		for _, column := range last {
			record = append(record, column.cell(trial))
		}
		records = append(records, record)
	}
	return header, records
}

func parameterValues(space lode.Space, trial lode.Trial) []lode.Value {
	values := make([]lode.Value, len(space))
	for i, parameter := range space {
		value, ok := trial.Params[parameter.Name]
		if !ok {
			value = blank
		}
		values[i] = value
	}
	return values
}

func texts(names []string) []lode.Value { return lode.Categories("", names...).Values }
