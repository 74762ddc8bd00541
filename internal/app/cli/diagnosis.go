package cli

import (
	"context"
	"fmt"
	"sync"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/app/studyfile"
	"github.com/lode/lode/internal/app/table"
)

// studyOfTable returns the study of the trials that a table holds. Its warnings name the table's rows.
func studyOfTable(file studyfile.Study, path string, trials []lode.Trial) *study.Study {
	opened := study.FromTrials(study.DefinitionOf(file), trials)
	rows := sync.OnceValue(func() map[int]string { return table.RowsOf(path, file.Space, file.Measures, file.Edits()...) })
	opened.RowOf = func(number int) string { return rows()[number] }
	return opened
}

func showDiagnosis(out *console, opened *study.Study, diagnosis lode.Diagnosis) {
	for _, warning := range opened.DescribeSuspects(diagnosis.Suspect) {
		out.notice("warning: " + warning)
	}
	for _, finding := range diagnosis.Findings {
		out.notice("note: " + finding)
	}
}

// showDoubts says what the model has noticed, and which of its predictions deserve no trust.
func showDoubts(ctx context.Context, out *console, opened *study.Study) error {
	fit, err := opened.Fit(ctx)
	showDiagnosis(out, opened, fit.Diagnosis)
	for _, check := range fit.Checks {
		if check.Verdict == lode.Luck || check.Skill != nil && *check.Skill <= 0 {
			out.notice(fmt.Sprintf("warning: the model predicts each of the %d results for %s from the others no better than luck would; "+
				"treat its predictions as guesses until there are more", check.Count, check.Result))
		}
	}
	return err
}

func describeCheck(check lode.FitCheck) string {
	if check.Skill == nil {
		return "unknown until two results differ"
	}
	verdict := map[lode.Verdict]string{lode.Trend: "a real trend", lode.Luck: "no more than luck gives", lode.Early: "too few results to tell a trend from luck"}
	return fmt.Sprintf("%.2f, %s (1 is perfect; 0 is no better than the average)", *check.Skill, verdict[check.Verdict])
}
