package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/confirm"
	"github.com/lode/lode/internal/app/studyfile"
	"github.com/lode/lode/internal/app/table"
)

// provenance says what a recommendation rests on.
func provenance(file studyfile.Study, best lode.Trial) string {
	switch {
	case best.Number < 0:
		return "predicted; not tried as such"
	case file.Options.Average == "worst":
		return fmt.Sprintf("by the worst of %d workloads", len(best.Workloads))
	case best.Workloads != nil:
		return fmt.Sprintf("by the %s mean of %d workloads", cmp.Or(file.Options.Average, "arithmetic"), len(best.Workloads))
	case best.Text[table.IDName] != "":
		return fmt.Sprintf("trial %d, ID %s", best.Number, best.Text[table.IDName])
	default:
		return fmt.Sprint("trial ", best.Number)
	}
}

// exactValue returns a result that a trial's parameters alone give.
func exactValue(file studyfile.Study, trial lode.Trial, name string) (value float64, isExact bool) {
	value, isExact = file.Spec.Evaluate(trial.Params, nil)[name]
	return value, isExact
}

// workloadRows gives what is predicted of a recommendation on each workload.
func workloadRows(file studyfile.Study, best lode.Trial) (rows [][]string) {
	for _, workload := range file.Spec.Workloads() {
		row := []string{"  " + workload.String()}
		for _, name := range file.Spec.ResultNames() {
			if estimate, predicted := best.Workloads[workload.String()][name]; predicted {
				mean, interval := describeEstimate(estimate)
				row = append(row, fmt.Sprintf("%s %s (%s)", name, mean, interval))
			}
		}
		rows = append(rows, row)
	}
	if rows == nil {
		return nil
	}
	return slices.Insert(rows, 0, []string{"Predicted on each workload:"})
}

// workloadGainRows gives the gain on each workload, and names those that get worse.
func workloadGainRows(file studyfile.Study, c confirm.Comparison, which string) (rows [][]string) {
	for _, on := range c.Workloads {
		for _, objective := range file.Options.Objectives {
			label := on.Workload
			if len(file.Options.Objectives) > 1 {
				label += ", " + objective.Name
			}
			rows = append(rows, []string{"  on " + label, on.Gains[objective.Name].Verdict(objective)})
		}
	}
	if worse := c.Worse(); worse != nil {
		rows = append(rows, []string{"The " + which + " settings are worse than the baseline on: " + strings.Join(worse, ", ")})
	}
	return rows
}

func onEach(file studyfile.Study) string {
	if file.Spec.Workload() == "" {
		return ""
	}
	return " on each workload"
}

func onWorkload(file studyfile.Study, trial lode.Trial) string {
	if file.Spec.Workload() == "" {
		return ""
	}
	return " on " + trial.Params[file.Spec.Workload()].String()
}
