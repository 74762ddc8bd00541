package report

import (
	"fmt"

	"github.com/lode/lode"
)

// survey sets the overview. With thousands of results the search's model holds mostly those
// near the best, and would misjudge the rest of the space. The overview is then a model of
// as many, picked with no regard to their values and most densely among the early ones, which explore.
func (a *analysis) survey() (err error) {
	size, spare := a.fit.Modeled, len(a.complete)-a.fit.Modeled
	if a.overview = a.optimizer; spare <= 0 || a.fit.Modeled == a.fit.Results {
		return nil
	}
	sample := a.Snapshot
	sample.Options.Policy, sample.Trials = lode.Policy{Name: "random"}, make([]lode.Trial, size)
	for k := range size {
		share := float64(k) / float64(size)
		sample.Trials[k] = a.complete[k+int(float64(spare)*share*share)]
	}
	a.Notes = append(a.Notes, fmt.Sprintf("The search's model holds the %d of %d results that matter most to it. "+
		"The effects, curves and contours of the parameters come from %[1]d taken across the whole study.", size, a.fit.Results))
	a.overview, err = sample.Optimizer()
	return err
}
