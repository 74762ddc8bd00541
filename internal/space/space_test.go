package space

import (
	"math"
	"testing"
)

func TestListHoldsEveryPointOnce(t *testing.T) {
	s := Space{Range(0.1, 0.7, 0.2, false), Categories(3), Range(2, 2, 0, false), Levels([]float64{1, 8}, Auto)}
	values := map[[4]float64]bool{}
	for _, x := range s.List() {
		if key := Key(x); !s.Inside(x) {
			t.Errorf("%v is outside", x)
		} else if s.Round(x); Key(x) != key {
			t.Errorf("a listed point rounds to %v", x)
		}
		values[[4]float64{s[0].Decode(x[0]), s[1].Decode(x[1]), s[2].Decode(x[2]), s[3].Decode(x[3])}] = true
	}
	if len(values) != 24 || s.Size() != 24 || s.Free() != 3 || !values[[4]float64{0.7, 2, 2, 8}] {
		t.Errorf("size %v, %d free axes, and the points %v", s.Size(), s.Free(), values)
	}
	if size := append(s, Range(0, 1, 0, false)).Size(); !math.IsInf(size, 1) {
		t.Errorf("with a real range the size is %v", size)
	}
}

func TestCategoriesAreOneApart(t *testing.T) {
	s := Space{Range(0, 1, 0, false), Categories(9)}
	others := [][]float64{{0.75, 8}, {1, 1}}
	if got := s.Clearance([]float64{0, 0}, others); got != 1.25 {
		t.Errorf("the clearance is %v", got)
	}
	if got := s.Clearance([]float64{0, 0}, nil); !math.IsInf(got, 1) {
		t.Errorf("with no others the clearance is %v", got)
	}
}

func TestKeyIgnoresTheSignOfZero(t *testing.T) {
	if zero := Key([]float64{0, 1}); zero != Key([]float64{math.Copysign(0, -1), 1}) || zero == Key([]float64{1, 0}) {
		t.Error("keys do not follow equality")
	}
}
