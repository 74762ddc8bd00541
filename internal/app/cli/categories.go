package cli

import (
	"fmt"
	"slices"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/ledger"
	"github.com/lode/lode/internal/spell"
)

// mostStrangers is how many unlisted categories of one parameter get a warning of their own.
const mostStrangers = 5

// warnOfRows tells of the rows of a table that may not mean to lode what they do to their author.
func warnOfRows(out *console, path string, space lode.Space, trials []lode.Trial) {
	warnOfUnlisted(out, path, space, trials)
	var reasons []string
	for _, trial := range trials {
		if trial.State == lode.Pending && trial.Reason != "" {
			reasons = append(reasons, trial.Reason)
		}
	}
	if len(reasons) > 1 {
		reasons[0] += "; likewise " + counted(len(reasons)-1, "more row")
	}
	if len(reasons) > 0 {
		out.notice(fmt.Sprintf("note: %s: %s", path, reasons[0]))
	}
}

// warnOfUnlisted names the categories in a table that its study lacks, as each may be a misspelling.
func warnOfUnlisted(out *console, path string, space lode.Space, trials []lode.Trial) {
	for _, parameter := range space {
		if !slices.ContainsFunc(parameter.Values, func(value lode.Value) bool { return !value.IsNumber() }) {
			continue
		}
		listed, names := map[lode.Value]bool{}, make([]string, len(parameter.Values))
		for i, value := range parameter.Values {
			listed[value], names[i] = true, value.String()
		}
		var strangers []lode.Value
		rows := map[lode.Value]int{}
		for _, trial := range trials {
			if value, given := trial.Params[parameter.Name]; given && !listed[value] && !ledger.IsSetAside(trial) {
				if rows[value]++; rows[value] == 1 {
					strangers = append(strangers, value)
				}
			}
		}
		for _, value := range strangers[:min(len(strangers), mostStrangers)] {
			out.notice(fmt.Sprintf("warning: %s: %q, in %s, is not among the values of %s, so it counts as another category and is never recommended%s",
				path, value.String(), counted(rows[value], "row"), parameter.Name, spell.Hint(value.String(), names)))
		}
		if more := len(strangers) - mostStrangers; more > 0 {
			out.notice(fmt.Sprintf("warning: %s: %s has %s of that kind", path, parameter.Name, counted(more, "more value")))
		}
	}
}
