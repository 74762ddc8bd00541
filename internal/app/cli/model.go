package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/app/studyfile"
)

// shownMembers is how many of a model's processes fit side by side in a terminal.
const shownMembers = 4

var warpMeanings = map[string]string{
	"log-gap": "the logarithm of the gap to the best result",
	"log":     "the logarithm of the lead on the worst result",
	"logit":   "results are spread out at both ends",
	"tamed":   "wild results are drawn in",
}

func newModel(out *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "model STUDY [RESULTS]",
		Short: "Print the fitted kernel, warp and hyperparameters",
		Long: `Print the model that the results give, and how well it predicts each from the others.

Hyperparameters are in the units of the study file's model key. A length scale is how far a
parameter must move for the result to change much, so one far beyond its range has little effect.`,
		Example: `  lode model study.yaml
  lode model study.yaml results.csv --json`,
	}
	return asQuery(command, out, func(ctx context.Context, file studyfile.Study, opened *study.Study) error {
		fit, err := opened.Fit(ctx)
		if err != nil {
			return err
		}
		if showDiagnosis(out, opened, fit.Diagnosis); out.json {
			return writeJSON(out, fit)
		}
		for _, note := range fit.Notes {
			out.notice("note: " + note)
		}
		if file.Spec.Workload() != "" {
			out.notice("note: the mean, signal and noise are of results with each workload's own level and scale taken out")
		}
		if err := out.columns(overviewRows(fit, objectiveOf(file))...); err != nil {
			return err
		}
		if err := out.columns(memberRows(fit.Members, file.Space)...); err != nil {
			return err
		}
		return printKnown(out, fit, file.Space)
	})
}

func overviewRows(fit lode.Fit, objective string) [][]string {
	method := fmt.Sprintf("exact, on %s of %s", counted(fit.Results, "result"), objective)
	if fit.Method == "local" {
		method = fmt.Sprintf("local: exact on the %d of %s of %s that matter most to the search, and less sure far from those",
			fit.Modeled, counted(fit.Results, "result"), objective)
	}
	warp := fit.Warp
	if meaning, known := warpMeanings[warp]; known {
		warp += " (" + meaning + ")"
	}
	rows := [][]string{{"Method:", method}, {"Warp:", warp}}
	for _, check := range fit.Checks {
		label := "Skill:"
		if len(fit.Checks) > 1 {
			label = "Skill on " + check.Result + ":"
		}
		rows = append(rows, []string{label, describeCheck(check)})
	}
	return append(rows, []string{""})
}

// memberRows has a column for each of the weightiest members.
func memberRows(members []lode.FitMember, space lode.Space) (rows [][]string) {
	shown := members[:min(len(members), shownMembers)]
	add := func(label string, cell func(lode.FitMember) string) {
		row := []string{label}
		for _, member := range shown {
			row = append(row, cell(member))
		}
		rows = append(rows, row)
	}
	add("kernel", func(m lode.FitMember) string { return m.Kernel })
	add("weight", func(m lode.FitMember) string { return percent(m.Weight) })
	add("additive share", func(m lode.FitMember) string { return percent(m.Additive) })
	add("mean", func(m lode.FitMember) string {
		return rounded(m.Mean, estimateDigits(lode.Estimate{Mean: m.Mean, SD: m.Signal}))
	})
	add("signal sd", func(m lode.FitMember) string { return rounded(m.Signal, roughDigits) })
	add("noise sd", func(m lode.FitMember) string { return rounded(m.Noise, roughDigits) })
	for _, name := range parameterNames(space) {
		if _, fitted := shown[0].Lengthscales[name]; fitted {
			add("length scale of "+name, func(m lode.FitMember) string { return rounded(m.Lengthscales[name], roughDigits) })
		}
	}
	if len(shown) < len(members) {
		rows = append(rows, []string{fmt.Sprintf("These are the weightiest %d of %d processes; --json has all.", len(shown), len(members))})
	}
	return rows
}

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }
