package normal

import (
	"math"
	"testing"
)

func TestHermiteGivesTheMoments(t *testing.T) {
	for _, count := range []int{3, 16, 40} {
		want := 1.0 // E Z^degree = (degree - 1)!!
		for degree := 0; degree < min(2*count, 20); degree += 2 {
			even, odd := 0.0, 0.0
			for _, node := range Hermite(count, 0) {
				even += node.Weight * math.Pow(node.Z, float64(degree))
				odd += node.Weight * math.Pow(node.Z, float64(degree+1))
			}
			if math.Abs(even/want-1) > 1e-10 || math.Abs(odd) > 1e-10*want {
				t.Errorf("%d nodes give moments %v and %v from degree %d, want %v and 0", count, even, odd, degree, want)
			}
			want *= float64(degree + 1)
		}
	}
}

func TestHermiteDropsLightNodes(t *testing.T) {
	nodes, total := Hermite(16, 1e-3), 0.0
	for _, node := range nodes {
		total += node.Weight
	}
	if len(nodes) != 8 || math.Abs(total-1) > 1e-14 {
		t.Errorf("%d nodes weigh %v, want 8 that weigh 1", len(nodes), total)
	}
}

func TestQuantileInvertsTheDistribution(t *testing.T) {
	for _, z := range []float64{-6, -1.3, 0, 0.2, 6} {
		if got := Quantile(CDF(z)); math.Abs(got-z) > 1e-6 {
			t.Errorf("the quantile at Φ(%v) is %v", z, got)
		}
	}
}
