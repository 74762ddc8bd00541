package table

import (
	"io"
	"maps"
	"slices"

	"github.com/lode/lode"
)

// Report is what a trial reported at one step of its learning curves.
type Report struct {
	Number int        `json:"number"`
	State  lode.State `json:"state"`
	// Results holds the step too, under its name.
	Results lode.Results `json:"results"`
	step    string
}

// ReportsOf returns the interim reports of some trials, trial by trial and by rising step.
func ReportsOf(trials []lode.Trial) (reports []Report) {
	for _, trial := range trials {
		atStep := map[float64]lode.Results{}
		for name, curve := range trial.Curves {
			for _, point := range curve {
				if atStep[point.Step] == nil {
					atStep[point.Step] = lode.Results{trial.Step: point.Step}
				}
				atStep[point.Step][name] = point.Value
			}
		}
		for _, step := range slices.Sorted(maps.Keys(atStep)) {
			reports = append(reports, Report{trial.Number, trial.State, atStep[step], trial.Step})
		}
	}
	return reports
}

// WriteReports is [WriteTrials] for reports.
func WriteReports(w io.Writer, reports []Report) error {
	header, records := tabulateReports(reports)
	return writeRecords(w, header, records)
}

// ExportReports is [Export] for reports.
func ExportReports(path string, reports []Report) error {
	header, records := tabulateReports(reports)
	return save(path, "", header, records)
}

// tabulateReports leaves out the parameters, so that the table cannot be mistaken for one of results.
func tabulateReports(reports []Report) (header []string, records [][]lode.Value) {
	steps, results := map[string]bool{}, map[string]bool{}
	for _, report := range reports {
		steps[report.step] = true
		for name := range report.Results {
			results[name] = true
		}
	}
	maps.DeleteFunc(results, func(name string, _ bool) bool { return steps[name] })
	names := slices.Concat(slices.Sorted(maps.Keys(steps)), slices.Sorted(maps.Keys(results)))
	for _, report := range reports {
		record := []lode.Value{lode.Number(float64(report.Number))}
		for _, name := range names {
			value := blank
			if number, reported := report.Results[name]; reported {
				value = lode.Number(number)
			}
			record = append(record, value)
		}
		records = append(records, append(record, lode.Text(string(report.State))))
	}
	return slices.Concat([]string{numberColumn}, names, []string{stateColumn}), records
}
