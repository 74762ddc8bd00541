package gp

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
)

// ErrNotWiener means that a draw needs a [Wiener] kernel and a constant mean.
var ErrNotWiener = errors.New("the model is not a Wiener process with a constant mean")

// Bridges is the posterior of a Wiener process on an interval. Given its values at
// the ends and at the observed points, each gap is an independent Brownian bridge.
type Bridges struct {
	knots []float64
	joint *Joint
	rate  float64
}

// IsWiener reports whether the posterior has [Bridges].
func (p *Posterior) IsWiener() bool {
	_, wiener := p.Kernel.(*Wiener)
	_, level := p.Mean.(Constant)
	return wiener && level
}

// Bridges returns the posterior from low to high, where 0 ≤ low < high.
func (p *Posterior) Bridges(low, high float64) (*Bridges, error) {
	if !p.IsWiener() {
		return nil, ErrNotWiener
	}
	knots := []float64{low, high}
	for _, x := range p.X.List {
		if x[0] > low && x[0] < high {
			knots = append(knots, x[0])
		}
	}
	slices.Sort(knots)
	knots = slices.Compact(knots)
	joint, err := p.Joint(slices.Collect(slices.Chunk(knots, 1)))
	return &Bridges{knots, joint, p.Kernel.(*Wiener).Rate}, err
}

// Peaks returns the location and height of the highest point of each gap in one exact draw.
func (b *Bridges) Peaks(rng *rand.Rand) (locations, heights []float64) {
	values := b.joint.Draw(rng)
	for i, from := range b.knots[:len(b.knots)-1] {
		length := b.knots[i+1] - from
		share, height := bridgePeak(values[i], values[i+1], b.rate*length, rng)
		locations, heights = append(locations, from+share*length), append(heights, height)
	}
	return locations, heights
}

// bridgePeak draws the maximum M of a bridge from a to b, and the share of the way at which it lies.
// With q the variance that the free process gains over the gap, P(M > y) = exp(-2(y-a)(y-b)/q).
// Given M, the ratio of the lengths after and before it is a mixture of inverse Gaussians.
func bridgePeak(a, b, q float64, rng *rand.Rand) (share, height float64) {
	product := q * rng.ExpFloat64() / 2 // (M-a)(M-b)
	aboveA := (math.Abs(b-a) + math.Sqrt((b-a)*(b-a)+4*product)) / 2
	aboveB := product / aboveA
	if b <= a {
		aboveA, aboveB = aboveB, aboveA
	}
	if rng.Float64()*(aboveA+aboveB) < aboveA {
		return 1 / (1 + inverseGaussian(aboveB/aboveA, aboveB*aboveB/q, rng)), a + aboveA
	}
	return 1 / (1 + 1/inverseGaussian(aboveA/aboveB, aboveA*aboveA/q, rng)), a + aboveA
}

// inverseGaussian draws by the method of Michael, Schucany and Haas (1976), in a form that does not cancel.
func inverseGaussian(mean, shape float64, rng *rand.Rand) float64 {
	z := rng.NormFloat64()
	y := mean * z * z / (2 * shape)
	x := mean / (1 + y + math.Sqrt(y*y+2*y))
	if rng.Float64()*(mean+x) < mean {
		return x
	}
	return mean * mean / x
}
