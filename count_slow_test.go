//go:build slow

package lode_test

import (
	"math"
	"strings"
	"testing"

	"github.com/lode/lode"
)

func TestSlowCountLimitsTheIngredients(t *testing.T) {
	names := xNames(8)
	count := "count(" + strings.Join(names, " != 0, ") + " != 0)"
	for label, c := range map[string]struct {
		low, step   float64
		constraints []string
	}{
		"amounts": {0, 0, []string{strings.ReplaceAll(count, "!=", ">") + " <= 3"}},
		"signed":  {-30, 0, []string{"4 > " + count}},
		"mixture": {0, 0, []string{count + " <= 3", strings.Join(names, " + ") + " == 100"}},
		"stepped": {0, 5, []string{strings.ReplaceAll(count, "!=", ">") + " == 3", strings.Join(names, " + ") + " == 100"}},
	} {
		var space lode.Space
		for _, name := range names {
			space = append(space, lode.Parameter{Name: name, Min: c.low, Max: 100, Step: c.step})
		}
		optimizer, used := optimizerWith(t, space, lode.Options{Constraints: c.constraints}), map[string]bool{}
		play(t, optimizer, 30, func(p lode.Params) (loss float64) {
			present, total := 0, 0.0
			for i, name := range names {
				amount := p[name].Float()
				if total, loss = total+amount, loss+square(amount-[]float64{0, 50, 0, 0, 30, 0, 0, 20}[i]); amount != 0 {
					present, used[name] = present+1, true
				}
			}
			if present > 3 || label == "stepped" && present != 3 || len(c.constraints) > 1 && math.Abs(total-100) > 1e-7 {
				t.Errorf("%s: %v", label, p)
			}
			return math.Sqrt(loss)
		})
		best := must(optimizer.Best(t.Context()))(t)
		if len(used) != len(names) || best.Results["value"] > 30 {
			t.Errorf("%s: tried %d ingredients, and the best is %v from the optimum", label, len(used), best.Results["value"])
		}
	}
}
