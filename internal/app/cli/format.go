package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/digits"
	"github.com/lode/lode/internal/ledger"
)

// How many significant digits a person is shown.
const readableDigits, roughDigits = digits.Readable, digits.Rough

func rounded(x float64, count int) string { return digits.Round(x, count) }

func estimateDigits(estimate lode.Estimate) int { return digits.Of(estimate) }

// describeEstimate returns an estimate's mean and its interval.
func describeEstimate(estimate lode.Estimate) (mean, interval string) {
	digits := estimateDigits(estimate)
	return rounded(estimate.Mean, digits), rounded(estimate.Lower, digits) + " to " + rounded(estimate.Upper, digits)
}

// describePoint returns name=value for each active parameter, with real numbers rounded.
func describePoint(space lode.Space, params lode.Params) string {
	var settings []string
	for _, parameter := range space {
		value, active := params[parameter.Name]
		if !active {
			continue
		}
		text := value.String()
		if value.IsNumber() {
			text = rounded(value.Float(), readableDigits)
		}
		settings = append(settings, parameter.Name+"="+text)
	}
	return strings.Join(settings, " ")
}

// describeOutcome returns a complete trial's readings of some results, or else its state and reason.
func describeOutcome(trial lode.Trial, names []string) string {
	switch {
	case trial.State == lode.Complete:
		var readings []string
		for _, name := range names {
			if value, measured := trial.Results[name]; measured {
				readings = append(readings, name+"="+describeReading(trial, name, value))
			}
		}
		return strings.Join(readings, " ")
	case trial.Reason != "":
		return fmt.Sprintf("%s (%s)", trial.State, trial.Reason)
	default:
		return string(trial.State)
	}
}

// describeReading returns a result as it was told, such as <0.05, or else its value, rounded.
func describeReading(trial lode.Trial, name string, value float64) string {
	return cmp.Or(ledger.Spelling(trial.Results, trial.Text, name), rounded(value, readableDigits))
}

func parameterNames(space lode.Space) []string {
	names := make([]string, len(space))
	for i, parameter := range space {
		names[i] = parameter.Name
	}
	return names
}

// pointCells returns the exact value of each name, and a blank where there is none.
func pointCells(names []string, params lode.Params) []string {
	cells := make([]string, len(names))
	for i, name := range names {
		if value, ok := params[name]; ok {
			cells[i] = value.String()
		}
	}
	return cells
}

// counted returns "1 trial" or "2 trials".
func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
