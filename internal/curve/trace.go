package curve

import (
	"math"
	"sort"
)

// trace is a curve in the model's terms: z on the scale, against the logarithm of the work.
type trace struct {
	x        []float64
	times, z []float64
	complete bool
	// final is the last z of a complete curve. For another it is the forecast, with that variance.
	final, variance float64
}

func (m *model) trace(c curve) trace {
	t := trace{x: c.x, times: make([]float64, len(c.points)), z: make([]float64, len(c.points)), complete: c.complete}
	for i, p := range c.points {
		t.times[i], t.z[i] = m.timeOf(p.Step), m.scale.apply(p.Value)
	}
	if c.complete {
		t.final = t.z[len(t.z)-1]
	}
	return t
}

// unstarted is the time before any report.
var unstarted = math.Inf(-1)

func (t *trace) end() float64 {
	if len(t.times) == 0 {
		return unstarted
	}
	return t.times[len(t.times)-1]
}

// reports counts the values that came before the final one.
func (t *trace) reports() int {
	if t.complete {
		return len(t.z) - 1
	}
	return len(t.z)
}

// state is how a curve stands at one time.
type state struct {
	// level and slope are those of a line through the latest reports, and the variances are from their noise.
	level, slope                 float64
	levelVariance, slopeVariance float64
	// activity is the slope's size as a share of its average so far, up to 1. It is near 0 for a curve that has
	// levelled off, and 1 for one that has yet to start or is gathering pace.
	activity float64
	// gathering rises from 0 to 1 as the slope grows from that average to half as much again.
	gathering float64
}

// stateAt reports false if the curve has no report near enough to a time, other than its final value.
func (t *trace) stateAt(time, noise float64) (s state, known bool) {
	if time == unstarted {
		return state{activity: 1}, true
	}
	window := math.Log(1.5) // the latest third of the work
	usable := t.reports()
	n := sort.Search(usable, func(i int) bool { return t.times[i] > time })
	if n == 0 && usable > 0 && t.times[0]-time < window {
		n = 1
	}
	if n == 0 || n == usable && time-t.times[n-1] > window {
		return s, false
	}
	last := n - 1
	s = state{level: t.z[last], levelVariance: noise * noise, activity: 1}
	if first := min(sort.SearchFloat64s(t.times, t.times[last]-window), last-1); first >= 0 && t.times[first] < t.times[last] {
		s = fitLine(t.times[first:n], t.z[first:n], noise)
		average := (s.level - t.z[0]) / (t.times[last] - t.times[0])
		if recent := square(s.slope) + s.slopeVariance; recent < square(average) {
			s.activity = math.Sqrt(recent) / math.Abs(average)
		} else if sure := math.Abs(s.slope) - math.Sqrt(s.slopeVariance); s.slope*average > 0 && sure > math.Abs(average) {
			s.gathering = min(3*(1-math.Abs(average)/sure), 1)
		}
		if first == 0 {
			s.gathering = 0.5 // The line spans all reports, so nothing shows which way the curve bends.
		}
	}
	if n < usable && time > t.times[last] { // between two reports
		s.level += (t.z[n] - t.z[last]) * (time - t.times[last]) / (t.times[n] - t.times[last])
	}
	return s, true
}

// fitLine returns the least-squares line at the last of at least two times. Its residuals add to the noise, so a spike widens the forecast.
func fitLine(times, z []float64, noise float64) state {
	n := float64(len(z))
	var meanTime, meanZ, tt, tz, zz float64
	for i := range z {
		meanTime, meanZ = meanTime+times[i]/n, meanZ+z[i]/n
	}
	for i := range z {
		tt, tz, zz = tt+square(times[i]-meanTime), tz+(times[i]-meanTime)*(z[i]-meanZ), zz+square(z[i]-meanZ)
	}
	const weight = 2 // how many residuals the noise of all curves counts for
	slope, ahead := tz/tt, times[len(z)-1]-meanTime
	variance := (weight*noise*noise + max(zz-slope*tz, 0)) / (weight + n - 2)
	return state{
		level: meanZ + slope*ahead, levelVariance: variance * (1/n + ahead*ahead/tt),
		slope: slope, slopeVariance: variance / tt, activity: 1,
	}
}

// reportNoise estimates the deviation of a report from the second differences late in each curve, where
// its own bend is least. Those have 6 times the variance.
func reportNoise(traces []trace) float64 {
	const early, mostEach = 4, 16
	var sizes []float64
	for _, t := range traces {
		for i := max(early, len(t.z)/2, len(t.z)-mostEach); i < len(t.z); i++ {
			sizes = append(sizes, math.Abs(t.z[i]-2*t.z[i-1]+t.z[i-2]))
		}
	}
	return median(sizes) / (medianSize * math.Sqrt(6))
}
