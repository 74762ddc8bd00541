package cli

import (
	"context"
	"maps"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/app/studyfile"
)

func newTrials(out *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "trials STUDY [RESULTS]",
		Short: "Print every trial",
		Long:  "Print every trial as CSV, which other commands read back as RESULTS.",
		Example: `  lode trials study.yaml > results.csv
  lode trials study.yaml --json`,
	}
	return asQuery(command, out, func(ctx context.Context, file studyfile.Study, opened *study.Study) error {
		trials, err := opened.Trials(ctx)
		if err != nil {
			return err
		}
		if out.json {
			return writeJSONList(out, trials)
		}
		return out.csv(trialTable(file, trials))
	})
}

// trialTable has a column for all that any trial holds, also if the study file no longer names it.
func trialTable(file studyfile.Study, trials []lode.Trial) (header []string, rows [][]string) {
	params, results := lode.Params{}, lode.Results{}
	for _, trial := range trials {
		maps.Copy(params, trial.Params)
		maps.Copy(results, trial.Results)
	}
	paramNames := withOtherKeys(parameterNames(file.Space), params)
	resultNames := withOtherKeys([]string{objectiveOf(file)}, results)
	for _, trial := range trials {
		rows = append(rows, slices.Concat(
			[]string{strconv.Itoa(trial.Number), string(trial.State)},
			pointCells(paramNames, trial.Params), resultCells(resultNames, trial), []string{trial.Reason}))
	}
	return slices.Concat([]string{"lode_number", "lode_state"}, paramNames, resultNames, []string{"lode_reason"}), rows
}

// withOtherKeys appends, in sorted order, the keys that names lacks.
func withOtherKeys[V lode.Value | float64](names []string, keyed map[string]V) []string {
	for _, key := range slices.Sorted(maps.Keys(keyed)) {
		if !slices.Contains(names, key) {
			names = append(names, key)
		}
	}
	return names
}

// resultCells puts the state of a failed or canceled trial under the objective, which is
// the first name, as a table of results spells it.
func resultCells(names []string, trial lode.Trial) []string {
	cells := make([]string, len(names))
	for i, name := range names {
		if value, ok := trial.Results[name]; ok {
			cells[i] = lode.Number(value).String()
		}
	}
	if trial.State == lode.Failed || trial.State == lode.Canceled {
		cells[0] = string(trial.State)
	}
	return cells
}
