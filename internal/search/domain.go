package search

import (
	"math/rand/v2"
	"slices"

	"github.com/lode/lode/internal/region"
	"github.com/lode/lode/internal/sobol"
	"github.com/lode/lode/internal/space"
)

// MostListed is the size up to which a finite space is scored whole.
const MostListed = 10_000

// Domain is where a search may look.
type Domain struct {
	Space space.Space
	// Region is nil if the whole space is allowed, and Interior is a point well inside it, or nil.
	Region   *region.Region
	Interior []float64
	// Listed holds every point of the domain, if they are few or come from a pool. Otherwise it is nil.
	Listed [][]float64
	// Box bounds the coordinates of a domain that is not listed.
	region.Box
	// Around holds promising points, the best first, near which the search looks closely.
	Around [][]float64
	// Scales holds, for each coordinate, a distance over which a score changes much: at most 1.
	Scales []float64
}

// NewDomain returns the whole of a region, listed if its space has at most that many points.
func NewDomain(s space.Space, r *region.Region, interior []float64, mostListed int) Domain {
	d := Domain{Space: s, Region: r, Interior: interior}
	d.Low, d.High, d.Scales = make([]float64, len(s)), make([]float64, len(s)), make([]float64, len(s))
	for k := range s {
		d.Low[k], d.High[k] = s[k].Bounds()
		d.Scales[k] = 1
	}
	if s.Size() <= float64(mostListed) {
		d.Listed = r.Filter(s.List())
	}
	return d
}

// Holding returns the part of the domain in which the given coordinates are as in x.
func (d Domain) Holding(x []float64, coordinates []int) Domain {
	d.Box = d.Clone()
	for _, k := range coordinates {
		d.Hold(x, k)
	}
	d.Listed = slices.DeleteFunc(slices.Clone(d.Listed), func(point []float64) bool {
		return slices.ContainsFunc(coordinates, func(k int) bool { return point[k] != x[k] })
	})
	return d
}

// Confine moves x to a nearby point of a domain that is not listed. It reports false if it found none in the region.
func (d *Domain) Confine(x []float64) bool {
	for k := range x {
		x[k] = d.Space[k].Nearest(min(max(x[k], d.Low[k]), d.High[k]))
	}
	return d.Region.Repair(x, d.Box)
}

// Round moves x to exactly the point that its printed values would be read back as. That may be outside the region.
func (d *Domain) Round(x []float64) {
	if d.Region == nil {
		d.Space.Round(x)
		return
	}
	d.Confine(x)
	d.Region.Round(x, d.Box)
}

// Random returns a random, rounded point of a domain that is not listed, or nil if this try found none in the region.
func (d *Domain) Random(rng *rand.Rand) []float64 {
	x := make([]float64, len(d.Space))
	for k := range x {
		x[k] = rng.Float64()
	}
	if !d.FromUniform(x) {
		return nil
	}
	if d.Round(x); !d.Region.Holds(x) {
		return nil
	}
	return x
}

// FromUniform turns uniform numbers, in place, into a random point of a domain that is not listed.
// It reports false if it found none in the region.
func (d *Domain) FromUniform(x []float64) bool {
	for k := range x {
		axis := &d.Space[k]
		if low, high := axis.Bounds(); d.Low[k] > low || d.High[k] < high {
			x[k] = axis.Nearest(d.Low[k] + x[k]*(d.High[k]-d.Low[k]))
		} else {
			x[k] = axis.Draw(x[k])
		}
	}
	return d.enter(x)
}

// Spread returns points that cover the domain evenly. From a listed domain they are
// distinct. From that or a region they may be fewer. The caller must not change them.
func (d *Domain) Spread(count int, rng *rand.Rand) [][]float64 {
	if d.Listed != nil {
		return d.someListed(count, rng)
	}
	points, sequence := d.Space.NewPoints(count), sobol.New(len(d.Space), rng)
	for i, x := range points {
		sequence.Point(x, i)
	}
	return those(points, d.FromUniform)
}

// those returns the points that the move brings into the region. If there is none, it keeps one all
// the same, so that callers have something to work on: whatever is suggested is checked last.
func those(points [][]float64, move func(x []float64) bool) [][]float64 {
	kept := 0
	for _, x := range points {
		if move(x) {
			points[kept] = x
			kept++
		}
	}
	return points[:min(max(kept, 1), len(points))]
}

// someListed samples without replacement, by Floyd's method.
func (d *Domain) someListed(count int, rng *rand.Rand) (points [][]float64) {
	if count >= len(d.Listed) {
		return d.Listed
	}
	chosen := make(map[int]bool, count)
	for last := len(d.Listed) - count; last < len(d.Listed); last++ {
		i := rng.IntN(last + 1)
		if chosen[i] {
			i = last
		}
		chosen[i] = true
		points = append(points, d.Listed[i])
	}
	return points
}

// Nearby returns perturbations of the promising points, at several radii and in several
// numbers of coordinates. It returns none for a listed domain.
func (d *Domain) Nearby(count int, rng *rand.Rand) [][]float64 {
	if len(d.Around) == 0 || d.Listed != nil {
		return nil
	}
	radii := [...]float64{0.02, 0.06, 0.15, 0.4}
	points := d.Space.NewPoints(count)
	for i, x := range points {
		u := rng.Float64()
		copy(x, d.Around[int(u*u*float64(len(d.Around)))])
		radius, share, certain := radii[i%len(radii)], rng.Float64(), rng.IntN(len(x))
		for k := range x {
			axis := &d.Space[k]
			switch {
			case k != certain && rng.Float64() > share:
			case !axis.Categorical():
				x[k] += radius * d.Scales[k] * rng.NormFloat64()
			case k == certain || rng.Float64() < radius:
				x[k] = float64(rng.IntN(axis.Count()))
			}
		}
	}
	return those(points, d.Confine)
}

// Candidates returns about count points, half Spread and half Nearby, or all of a small listed domain.
func (d *Domain) Candidates(count int, rng *rand.Rand) [][]float64 {
	nearby := d.Nearby(count/2, rng)
	return append(nearby, d.Spread(count-len(nearby), rng)...)
}
