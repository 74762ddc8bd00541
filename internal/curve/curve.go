// Package curve predicts a trial's final results from its settings and its learning curves so far, and says whether
// to go on with it: whether to prune a running trial, and at which fidelity to run a setting.
//
// A curve's steps are epochs or the like, or else the fidelities at which one setting has run.
package curve

import (
	"cmp"
	"math"
	"slices"
	"sync"
)

// Point is a value at a step. Both are finite.
type Point struct{ Step, Value float64 }

// curve is how one result of one trial went.
type curve struct {
	x []float64
	// points go by rising step. With none, the forecast is from the settings alone.
	points []Point
	// complete says that the last point is the final value.
	complete bool
}

// model is what some curves of one result say of how a curve goes on. It takes no side on whether high or low is good.
type model struct {
	categorical []bool
	scale       scale
	// origin is the step at which no work has been done.
	origin float64
	// noise is the deviation of one report around its curve, on the scale.
	noise  float64
	traces []trace
	// peers indexes the traces to learn from: the complete ones, the latest first, and then the longest of the others.
	peers []int
	// converging is the probability that curves converge, as their values at the time first show it. Later the
	// peers may all have levelled off, and would say nothing about a curve that has not.
	first, converging float64
	// ended returns the forecast of each curve that was cut short.
	ended func() []forecast
}

func newModel(curves []curve, categorical []bool) *model {
	m := &model{categorical: categorical, scale: newScale(curves), origin: origin(curves), first: math.Inf(1)}
	var unfinished []int
	for i, c := range curves {
		if m.traces = append(m.traces, m.trace(c)); c.complete {
			m.peers = append(m.peers, i)
		} else {
			unfinished = append(unfinished, i)
		}
	}
	slices.Reverse(m.peers)
	m.noise = reportNoise(m.traces)
	m.learnConvergence()

	// A curve that was cut short late has a fairly sure end, which tells about those that were cut short earlier.
	slices.SortFunc(unfinished, func(i, j int) int { return cmp.Or(cmp.Compare(m.traces[j].end(), m.traces[i].end()), j-i) })
	longest, forecasts := min(len(unfinished), mostUnfinished), make([]forecast, len(curves))
	m.forecastEach(forecasts, unfinished[:longest], func(i int) {
		m.traces[i].final, m.traces[i].variance = forecasts[i].moments()
		m.peers = append(m.peers, i)
	})
	m.ended = sync.OnceValue(func() []forecast {
		m.forecastEach(forecasts, unfinished[longest:], func(int) {})
		return forecasts
	})
	return m
}

func (m *model) learnConvergence() {
	const least, most = 0.01, 0.95 // later reports must be able to overrule it
	first := math.Inf(1)
	for _, i := range m.peers {
		if times := m.traces[i].times; len(times) > 1 {
			first = min(first, times[0])
		}
	}
	if !math.IsInf(first, 1) {
		m.first, m.converging = first, min(max(m.regress(first).converging(), least), most)
	}
}

// forecastEach fills in the forecasts of some traces, which are sorted by their ends, and visits those that had peers.
func (m *model) forecastEach(forecasts []forecast, indexes []int, visit func(i int)) {
	var r *regression
	for _, i := range indexes {
		t := &m.traces[i]
		if r == nil || r.time != t.end() {
			r = m.regress(t.end())
		}
		if forecasts[i] = r.forecast(t); forecasts[i].informed {
			visit(i)
		}
	}
}

// predict returns the forecast of a further curve.
func (m *model) predict(c curve) forecast {
	t := m.trace(c)
	return m.regress(t.end()).forecast(&t)
}

// work returns how much of it lies before a step.
func (m *model) work(step float64) float64 {
	return max(finite(step-m.origin), math.SmallestNonzeroFloat64)
}

// timeOf returns the logarithm of the work, against which a power law is a straight line.
func (m *model) timeOf(step float64) float64 { return math.Log(m.work(step)) }

// origin is 0 where steps are positive, and otherwise lies one report before the first.
func origin(curves []curve) (step float64) {
	for _, c := range curves {
		if len(c.points) > 1 && c.points[0].Step <= 0 {
			step = min(step, finite(2*c.points[0].Step-c.points[1].Step))
		}
	}
	return step
}

// median returns the middle of some values, which it sorts, or 0 if there are none.
func median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[len(values)/2]/2 + values[(len(values)-1)/2]/2
}

// medianSize is that of a standard normal.
const medianSize = 0.6745

func square(x float64) float64 { return x * x }
