package ledger

import "testing"

func TestLongCurveIsThinnedEvenly(t *testing.T) {
	const steps = 10 * LongestCurve
	var curve []Interim
	for step := range steps {
		curve, _ = Extend(curve, Interim{Step: float64(step)})
	}
	if len(curve) > LongestCurve || curve[0].Step != 0 || curve[len(curve)-1].Step != steps-1 {
		t.Fatalf("%d points from %v to %v", len(curve), curve[0], curve[len(curve)-1])
	}
	for i := 1; i < len(curve); i++ {
		if gap := curve[i].Step - curve[i-1].Step; gap > 2*steps/LongestCurve {
			t.Fatalf("a gap of %v at %v", gap, curve[i])
		}
	}
}
