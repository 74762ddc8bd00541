package expr

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
)

var scope = Scope{
	Names:      []string{"a", "b", "Yield (%)", "solver", "fast", "backup", "off"},
	Categories: [][]string{nil, nil, nil, {"adam", "sgd", "3"}, {"true", "false"}, {"sgd", "lion"}, nil},
}

// point has solver and backup at "sgd", fast at true, and off inactive.
func point() Point {
	return Point{[]float64{0.1, 0.2, 80, 1, 0, 0, 5}, []bool{false, false, false, false, false, false, true}}
}

func compile(text string, scope Scope) (Clause, error) {
	syntax, err := Parse(text)
	if err != nil {
		return Clause{}, err
	}
	return syntax.Compile(scope)
}

func mustCompile(t *testing.T, text string, scope Scope) Clause {
	t.Helper()
	clause, err := compile(text, scope)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return clause
}

func TestTruth(t *testing.T) {
	for text, want := range map[string]bool{
		"a + b == 0.3": true, "a + b <= 0.3": true, "a + b < 0.3": false, "a + b > 0.3": false, "a + b != 0.3": false,
		"a + b <= 0.29999999": false, "0 < a < b": true, "1e-1 >= a": true, "-a^2 < 0": true, "2^3^2 == 512 + 0*a": true,
		"a - (b - a) == 0": true, "`Yield (%)` / 4 * 2 == 40": true, "max(a, b, 0.15) == min(b, 7)": true,
		"abs(-a) == sqrt(exp(log(a*a)))": true, `solver == "sgd"`: true, `'adam' != solver`: true, "solver == 3": false,
		`solver in ["adam", 3]`: false, `solver not in ["adam"]`: true, "a in [0.1, -2]": true, "solver == backup": true,
		"fast": true, "fast == false": false, "fast * b > a": true, "a > 1 or b < 1 and fast": true, "(a > 1 or b < 1) and not fast": false,
	} {
		for text, want := range map[string]bool{text: want, "not (" + text + ")": !want} {
			if clause := mustCompile(t, text, scope); clause.At(point()).Holds != want {
				t.Errorf("%s is not %v", text, want)
			}
		}
	}
}

func TestWhatHasNoValueDoesNotHold(t *testing.T) {
	for _, text := range []string{"log(-a) < 1", "not (log(-a) < 1)", "sqrt(-a) != 1", "a / 0 < 1", "off > 1", "not (off > 1)"} {
		if clause := mustCompile(t, text, scope); clause.At(point()).Holds {
			t.Errorf("%s holds", text)
		}
	}
	lenient := scope
	lenient.IfInactive = true
	for text, want := range map[string]bool{"off + a > 99": true, "off > 99 and a > 99": false} {
		if clause := mustCompile(t, text, lenient); clause.At(point()).Holds != want {
			t.Errorf("as a constraint, %s is not %v", text, want)
		}
	}
}

func TestSlope(t *testing.T) {
	for _, text := range []string{
		"a*b - a/b >= 3", "a^b + (-b)^2 == 1", "abs(a - b) + log(a) < exp(b) * sqrt(a)", "min(a, b) - max(a*a, b) > 1 or a > 9",
	} {
		clause, p, got := mustCompile(t, text, scope), point(), make([]float64, len(scope.Names))
		clause.At(p).AddSlope(got, p)
		want := fd.Gradient(nil, func(values []float64) float64 { return clause.At(Point{values, p.Inactive}).Excess }, p.Values, &fd.Settings{Formula: fd.Central})
		if !floats.EqualApprox(got, want, 1e-6) {
			t.Errorf("%s has gradient %v, want %v", text, got, want)
		}
	}
}

func TestInterval(t *testing.T) {
	for text, want := range map[string][]float64{
		"a <= 12": {math.Inf(-1), 12}, "2*40 <= a": {80, math.Inf(1)}, "-1 <= a <= 3": {-1, 3}, "not (a >= 1)": {math.Inf(-1), math.Nextafter(1, 0)},
		"a == 1": nil, "a*a <= 1": nil, "a + a <= 1": nil, "a < 1 or a > 2": nil, "a < 1 and b < 1": nil,
	} {
		clause := mustCompile(t, text, scope)
		if low, high, isOne := clause.Interval(); isOne != (want != nil) || isOne && (low != want[0] || high != want[1]) {
			t.Errorf("%s gives %v to %v, %v", text, low, high, isOne)
		}
	}
}

func TestMistakesGiveTheirPosition(t *testing.T) {
	for text, want := range map[string]string{
		`a + solvr > 1`:          `at character 5: "solvr" is not a parameter; did you mean "solver"?`,
		"`é` > 1 or `x` > 1":     `at character 1: "é" is not a parameter`,
		`solver == "sdg"`:        `at character 11: "sdg" is not a value of "solver"; did you mean "sgd"?`,
		`solver == sgd`:          `at character 11: a category is written in quotes`,
		`solver > 1`:             `at character 1: "solver" is a category, which takes only`,
		`a + b = 1`:              `at character 7: equality is written ==`,
		`a + b`:                  `at character 3: expected a comparison`,
		`a <=`:                   `the expression ends too soon`,
		`a b > 1`:                `at character 3: an operator is missing`,
		`a % 2 == 0`:             `at character 3: expected one of + - * / ^`,
		`sqr(a) > 1`:             `"sqr" is not a function; did you mean "sqrt"?`,
		`len(a) > 1`:             `"len" is not a function`,
		`max(a) > 1`:             `max takes two or more numbers`,
		`a in 1..3`:              `"in" needs a list`,
		`a.b > 1`:                `expected a number, or a name`,
		`a == "x"`:               `at character 6: expected a number, or a name`,
		strings.Repeat("(", 1e5): "nesting depth",
	} {
		if _, err := compile(text, scope); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s gives %v, want %s", text, err, want)
		}
	}
}

func FuzzCompile(f *testing.F) {
	for _, text := range []string{"a + b == 1", "solver in ['adam'] or not fast", "max(`Yield (%)`, a)^2 < 1e3"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if clause, err := compile(text, scope); err == nil && math.IsNaN(clause.At(point()).Excess) {
			t.Errorf("%q has no excess", text)
		}
	})
}
