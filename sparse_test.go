package lode_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/lode/lode"
)

func integers(low, high int, names ...string) (space lode.Space) {
	for _, name := range names {
		space = append(space, lode.Int(name, low, high))
	}
	return space
}

func xNames(count int) (names []string) {
	for i := range count {
		names = append(names, fmt.Sprint("x", i))
	}
	return names
}

func TestEveryPointIsFoundBeforeTheSpaceIsExhausted(t *testing.T) {
	var switches lode.Space
	for i, name := range xNames(16) {
		switches = append(switches, lode.Parameter{Name: name, Values: []lode.Value{lode.Bool(false), lode.Bool(true)}})
		if i > 0 {
			switches[i].When = switches[i-1].Name
		}
	}
	for _, c := range []struct {
		space      lode.Space
		constraint string
		want       int
	}{
		{integers(1, 1024, "a", "b", "c"), "a*b*c == 1024", 66},
		{integers(0, 100, "a", "b", "c"), "a+b+c <= 3", 20},
		{lode.Space{lode.Int("w", 1, 1920), lode.Int("h", 1, 1080)}, "9*w == 16*h", 120},
		{integers(0, 100, "a", "b", "c"), "97*a + 101*b + 103*c == 5000", 13},
		{integers(-200, 200, "a", "b"), "a^2 + b^2 == 4225", 36},
		{integers(0, 9, xNames(8)...), "count(x0>0, x1>0, x2>0, x3>0, x4>0, x5>0, x6>0, x7>0) <= 1", 73},
		{integers(0, 9, xNames(8)...), "x0+x1+x2+x3+x4+x5+x6+x7 == 3", 120},
		{switches, "", 17},
	} {
		options := lode.Options{}
		if c.constraint != "" {
			options.Constraints = []string{c.constraint}
		}
		optimizer, seen := optimizerWith(t, c.space, options), map[string]bool{}
		play(t, optimizer, 10, func(p lode.Params) float64 { return p[c.space[0].Name].Float() + float64(len(p)) })
		_, err := optimizer.AskBatch(t.Context(), 200)
		for _, trial := range optimizer.Trials() {
			seen[fmt.Sprint(trial.Params)] = true
		}
		if len(seen) != c.want || len(optimizer.Trials()) != c.want || err == nil || err.Error() != "space exhausted" {
			t.Errorf("%s: %d distinct points in %d trials, and then %v; want %d", c.constraint, len(seen), len(optimizer.Trials()), err, c.want)
		}
	}
}

func TestHeldValuesAreExhaustedOnlyWhenProven(t *testing.T) {
	optimizer := optimizerWith(t, integers(1, 400, "a", "b", "c"), lode.Options{Constraints: []string{"a*b <= c"}, Start: []lode.Params{{"a": lode.Number(1), "b": lode.Number(1), "c": lode.Number(12)}}})
	if trials, err := optimizer.AskBatch(t.Context(), 50, "c"); len(trials) != 35 || err == nil || err.Error() != "space exhausted" {
		t.Errorf("%d points, and then %v; want the 35 with a*b <= 12", len(trials), err)
	}
}

func TestNoneFoundIsNotCalledExhausted(t *testing.T) {
	optimizer := optimizerWith(t, line(), lode.Options{Constraints: []string{"x == 0.5"}})
	if trials, err := optimizer.AskBatch(t.Context(), 5); !errors.Is(err, lode.ErrExhausted) || !strings.Contains(err.Error(), "no untried point was found") {
		t.Errorf("%d points, and then %v", len(trials), err)
	}
}

func TestCountOfCategoriesAndInactiveParameters(t *testing.T) {
	space := lode.Space{lode.Real("x", 0, 1), {Name: "y", Min: 1, Max: 2, When: "x > 0.5"}}
	for _, name := range xNames(12) {
		space = append(space, lode.Categories(name, "none", "low", "high"))
	}
	count := `count(y > 0, ` + strings.Join(xNames(12), ` != "none", `) + ` != "none")`
	optimizer := optimizerWith(t, space, lode.Options{Constraints: []string{count + " <= 2"}, Derived: map[string]string{"used": count}})
	play(t, optimizer, 16, func(p lode.Params) float64 { return p["x"].Float() })
	for _, trial := range optimizer.Trials() {
		if used := len(trial.Params) - 1 - strings.Count(fmt.Sprint(trial.Params), "none"); used > 2 || trial.Results["used"] != float64(used) {
			t.Errorf("%v uses %d, and its formula says %v", trial.Params, used, trial.Results["used"])
		}
	}
}
