package problem

import (
	"cmp"
	"math"
	"slices"
)

// TradeOff is a problem on the unit cube with several objectives, measured constraints or a region that crashes.
type TradeOff struct {
	Name                            string
	Dimensions, Constraints, Budget int
	// F returns the objectives, or nil for a crash, and the constraints, which hold at 0 or below.
	F func(x []float64) (objectives, constraints []float64)
	// Reference is the worst value of each objective that counts, and Volume the best possible hypervolume from there.
	Reference []float64
	Volume    float64
}

// TradeOffs returns the problems of that kind.
func TradeOffs() []TradeOff {
	return []TradeOff{
		{Name: "branin_currin", Dimensions: 2, Budget: 40, F: braninCurrin, Reference: []float64{18, 6}, Volume: 59.36},
		{Name: "dtlz2", Dimensions: 5, Budget: 50, F: dtlz2, Reference: []float64{1.1, 1.1, 1.1}, Volume: 1.1*1.1*1.1 - math.Pi/6},
		{Name: "gramacy", Dimensions: 2, Constraints: 2, Budget: 20, F: gramacy, Reference: []float64{2}, Volume: 2 - 0.599788},
		{Name: "small_island", Dimensions: 2, Constraints: 1, Budget: 20, F: smallIsland, Reference: []float64{7}, Volume: 7 - 0.253236},
		{Name: "cliff", Dimensions: 3, Budget: 40, F: cliff, Reference: []float64{0.5}, Volume: 0.5 - 0.12},
	}
}

// Gap returns the share of the best possible hypervolume that the feasible ones among some points miss.
func (p TradeOff) Gap(points [][]float64) float64 {
	var feasible [][]float64
	for _, x := range points {
		if objectives, constraints := p.F(x); objectives != nil && !slices.ContainsFunc(constraints, func(c float64) bool { return c > 0 }) {
			feasible = append(feasible, objectives)
		}
	}
	return max(1-hypervolume(feasible, p.Reference)/p.Volume, 0)
}

// hypervolume adds up slabs along the last objective. It shares no code with the policy that it judges.
func hypervolume(points [][]float64, reference []float64) (volume float64) {
	last := len(reference) - 1
	if last < 0 {
		return 1
	}
	points = slices.SortedFunc(slices.Values(points), func(a, b []float64) int { return cmp.Compare(a[last], b[last]) })
	for i, top := len(points)-1, reference[last]; i >= 0; i-- {
		if bottom := points[i][last]; bottom < top {
			volume, top = volume+(top-bottom)*hypervolume(points[:i+1], reference[:last]), bottom
		}
	}
	return volume
}

func braninCurrin(x []float64) (objectives, _ []float64) {
	a := x[0]
	currin := -math.Expm1(-0.5/x[1]) * (((2300*a+1900)*a+2092)*a + 60) / (((100*a+500)*a+4)*a + 20)
	return []float64{branin([]float64{15 * a, 15 * x[1]}), currin}, nil
}

// dtlz2 has an eighth of the unit sphere as its front. The best radius lies off the centre, where a first design starts.
func dtlz2(x []float64) (objectives, _ []float64) {
	radius := 1 + sum(x[2:], func(_ int, v float64) float64 { return square(v - 0.35) })
	height, ground := math.Sincos(x[0] * math.Pi / 2)
	north, east := math.Sincos(x[1] * math.Pi / 2)
	return []float64{radius * ground * east, radius * ground * north, radius * height}, nil
}

func gramacy(x []float64) (objectives, constraints []float64) {
	wave := math.Sin(2*math.Pi*(square(x[0])-2*x[1])) / 2
	return []float64{x[0] + x[1]}, []float64{1.5 - x[0] - 2*x[1] - wave, squaredLength(x) - 1.5}
}

// smallIsland is feasible on under 2% of the square.
func smallIsland(x []float64) (objectives, constraints []float64) {
	sine := math.Sin(6 * x[0])
	return []float64{sine + 6*x[1]}, []float64{0.95 + sine*math.Sin(6*x[1])}
}

// cliff is a bowl whose bottom lies in a region that crashes.
func cliff(x []float64) (objectives, _ []float64) {
	if x[0]+x[1]+x[2] > 1.8 {
		return nil, nil
	}
	return []float64{sum(x, func(_ int, v float64) float64 { return square(v - 0.8) })}, nil
}
