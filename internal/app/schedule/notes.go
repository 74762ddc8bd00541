package schedule

import (
	"fmt"
	"slices"

	"github.com/lode/lode"
)

// notes holds the trials' notes that have been passed on.
type notes []string

// say passes on a trial's note, unless an earlier trial had the same.
func (n *notes) say(observer Observer, trial lode.Trial) {
	if trial.Note != "" && !slices.Contains(*n, trial.Note) {
		*n = append(*n, trial.Note)
		observer.Notice(fmt.Sprintf("trial %d: %s", trial.Number, trial.Note))
	}
}
