package policy

import (
	"math"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/linalg"
)

// leastNoise is the variance that stands in for none, as the jitter does on a real observation.
const leastNoise = 1e-10

// secondStep is the [EI] of a point u once the result μ + sz has been seen at x. With b(·) = C(·,x)/s,
//
//	μ'(p) = μ(p) + b(p)z          C'(p,u) = C(p,u) - b(p)b(u)
//
// for p among the leaders, x and u. Beliefs at x and u hold their covariances with the leaders as cross-covariances.
// It holds working memory.
type secondStep struct {
	means []float64
	lines update // of the leaders, x and u
	// Set by observe: z, s, b at the leaders and x, and which of those then has the best mean.
	z, s   float64
	slopes []float64
	leader int
	// Set by logGain: b(u), the new belief at u and the derivatives with respect to it, and the parts of the gain.
	slope        float64
	after, by    gp.Marginal
	total, share float64
}

func newSecondStep(means []float64) *secondStep {
	count := len(means) + 1
	return &secondStep{
		means: means, lines: newUpdate(make([]float64, count)), slopes: make([]float64, count),
		after: gp.Marginal{Cross: make([]float64, count)}, by: gp.Marginal{Cross: make([]float64, count)},
	}
}

func (t *secondStep) observe(x *gp.Marginal, z float64) {
	own := len(t.means)
	t.z, t.s, t.leader = z, math.Sqrt(x.Variance+x.Noise+leastNoise), own
	t.slopes[own] = x.Variance / t.s
	t.lines.a[own] = x.Mean + t.slopes[own]*z
	for i, mean := range t.means {
		t.slopes[i] = x.Cross[i] / t.s
		if t.lines.a[i] = mean + t.slopes[i]*z; t.lines.a[i] > t.lines.a[t.leader] {
			t.leader = i
		}
	}
}

// logGain returns log EI at u, where between is C(x,u).
func (t *secondStep) logGain(u *gp.Marginal, between float64, differentiate bool) float64 {
	t.slope = between / t.s
	t.after.Mean, t.after.Variance, t.after.Noise = u.Mean+t.slope*t.z, max(u.Variance-t.slope*t.slope, leastNoise), u.Noise
	t.after.Cross[copy(t.after.Cross, u.Cross)] = between
	linalg.Axpy(t.after.Cross, -t.slope, t.slopes)
	var by *gp.Marginal
	if differentiate {
		clear(t.by.Cross)
		t.by, by = gp.Marginal{Cross: t.by.Cross}, &t.by
	}
	t.total, t.share = t.lines.logGain(t.lines.a[t.leader], &t.after, by)
	return t.total
}

// best returns which of the points has the highest logGain, and that.
func (t *secondStep) best(points []gp.Marginal, between []float64) (index int, highest float64) {
	highest = math.Inf(-1)
	for g := range points {
		if logGain := t.logGain(&points[g], between[g], false); logGain > highest {
			index, highest = g, logGain
		}
	}
	return index, highest
}

// derivatives returns those of the last logGain with respect to b(u) and, through it too, to C(x,u).
func (t *secondStep) derivatives() (bySlope, byBetween float64) {
	bySlope = t.z*t.by.Mean - 2*t.slope*t.by.Variance - linalg.Dot(t.slopes, t.by.Cross)
	return bySlope, t.by.Cross[len(t.means)] + bySlope/t.s
}

// acquisition is logGain as a function of u, whose cross-covariances are x and then the leaders.
func (t *secondStep) acquisition(at, by *gp.Marginal) float64 {
	total := t.logGain(&gp.Marginal{Mean: at.Mean, Variance: at.Variance, Noise: at.Noise, Cross: at.Cross[1:]}, at.Cross[0], by != nil)
	if by != nil {
		by.Mean, by.Variance, by.Noise = t.by.Mean, t.by.Variance, t.by.Noise
		copy(by.Cross[1:], t.by.Cross)
		_, by.Cross[0] = t.derivatives()
	}
	return total
}

// chainToFirst adds weight times the last logGain's derivatives with respect to
// the belief at x, and returns the derivative with respect to C(x,u).
func (t *secondStep) chainToFirst(weight float64, by *gp.Marginal) (byBetween float64) {
	bySlope, byBetween := t.derivatives()
	byLogS := -bySlope * t.slope
	for i, slope := range t.slopes {
		byMean := t.share * t.lines.byA[i]
		if i == t.leader && t.after.Mean > t.lines.a[i] {
			byMean -= math.Exp(-t.total)
		}
		bySlope := t.z*byMean - t.slope*t.by.Cross[i]
		if byLogS -= bySlope * slope; i < len(t.means) {
			by.Cross[i] += weight * bySlope / t.s
		} else {
			by.Mean += weight * byMean
			by.Variance += weight * bySlope / t.s
		}
	}
	bySpread := weight * byLogS / (2 * t.s * t.s)
	by.Variance, by.Noise = by.Variance+bySpread, by.Noise+bySpread
	return byBetween
}
