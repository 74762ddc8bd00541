package cli

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lode/lode"
)

// printKnown says what the model makes of descriptors and earlier studies.
func printKnown(out *console, fit lode.Fit, space lode.Space) error {
	rows := [][]string{{""}}
	for _, parameter := range space {
		if parameter.Descriptors == nil {
			continue
		}
		use := fmt.Sprintf("%s of numbers", counted(len(parameter.Descriptors[parameter.Values[0].String()]), "column"))
		if !slices.Contains(fit.Described, parameter.Name) {
			use = "unused, as no column of numbers tells its values apart"
		}
		rows = append(rows, []string{"Descriptors of " + parameter.Name + ":", use})
	}
	if len(rows) > 1 {
		if err := out.columns(rows...); err != nil {
			return err
		}
	}
	if fit.Earlier == nil {
		return nil
	}
	rows = [][]string{{""}, {"earlier study", "result", "trials", "trust", "weight", "verdict"}}
	for _, earlier := range fit.Earlier {
		verdict := earlier.Verdict
		if earlier.Lacks != nil {
			verdict += "; says nothing of " + strings.Join(earlier.Lacks, ", ")
		}
		weight := math.Round(100*earlier.Weight)/100 + 0 // -0 + 0 is 0
		rows = append(rows, []string{earlier.Name, earlier.Result, strconv.Itoa(earlier.Trials), percent(earlier.Trust), percent(weight), verdict})
	}
	return out.columns(rows...)
}
