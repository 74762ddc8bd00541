package reading

import (
	"math"
	"testing"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]Reading{
		"<0.05": {Below, 0.05, "<0.05"}, " < 5 % ": {Below, 5, "<5"}, "≤1e-3": {Below, 0.001, "<=0.001"}, "<-20": {Below, -20, "<-20"},
		"≥90%": {Above, 90, ">=90"}, ">99": {Above, 99, ">99"}, "＞1.234": {Above, 1.234, ">1.2340"},
		"n.d.": {Undetected, 0, "n.d."}, "N. D.": {Undetected, 0, "n.d."}, "< LOD": {Undetected, 0, "n.d."}, "Trace": {Undetected, 0, "trace"},
		"PASS": {Binary, 1, "pass"}, "fail": {Binary, 0, "fail"}, "Yes": {Binary, 1, "yes"}, "no": {Binary, 0, "no"}, "TRUE": {Binary, 1, "true"},
	} {
		got, ok := Parse(text)
		if again, _ := Parse(got.Text); !ok || got != want || again != want {
			t.Errorf("%q gives %+v, and then %+v; want %+v", text, got, again, want)
		}
	}
	for _, text := range []string{"", "5", "<", "<<5", "<nan", ">inf", "<0,05", "<5 mg", "5<", "failed", "n/a", "pending", "<>5"} {
		if got, ok := Parse(text); ok {
			t.Errorf("%q gives %+v", text, got)
		}
	}
}

func TestWithin(t *testing.T) {
	inf, justUnder := math.Inf(1), math.Nextafter(0.05, 0)
	for _, c := range []struct {
		text      string
		low, high float64
		want      bool
	}{
		{"<0.05", -inf, 2, true}, {"<0.05", 0, 2, true}, {"<0.05", -inf, justUnder, true}, {"<=0.05", -inf, justUnder, false},
		{"<5", -inf, 2, false}, {"<0.05", 0.01, 2, false}, {"<-20", -30, 0, false},
		{">=90", 90, inf, true}, {">90", 80, 95, false}, {">90", 95, inf, false}, {"n.d.", -inf, 2, true}, {"n.d.", 1, inf, false},
		{"pass", 0.5, inf, true}, {"fail", 0.5, inf, false},
	} {
		if r, _ := Parse(c.text); r.Within(c.low, c.high) != c.want {
			t.Errorf("%s within %v to %v: want %v", c.text, c.low, c.high, c.want)
		}
	}
}
