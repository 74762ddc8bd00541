package propose

import (
	"context"
	"math"
	"slices"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/linalg"
)

// series is one result over all the runs. Workloads differ in size, so its model is of
//
//	u = (g(y) - offset)/scale
//
// with an offset and a scale for each workload, and g the logarithm or else the result itself.
type series struct {
	*Outcome
	data    gp.Data
	average Average
	// Under logs, sign·y is positive, and least stands in for any that is not.
	logs        bool
	sign, least float64
	// offsets is NaN for a workload with no reading.
	offsets, scales []float64
	// model is nil if there is no reading. held gives, for each of its observations, the index among the complete trials.
	model *gp.Model
	held  []int
}

func (p *Problem) seriesOf(o int) series {
	s := series{Outcome: &p.Outcome, average: p.Workloads.Average, sign: p.Workloads.Signs[o]}
	if o > 0 {
		s.Outcome = &p.Others[o-1]
	}
	s.logs = s.Objective && s.average == Geometric
	return s
}

func (s *series) setLeast(values []float64) {
	s.least = math.Inf(1)
	for _, y := range values {
		if s.sign*y > 0 {
			s.least = min(s.least, s.sign*y)
		}
	}
	if math.IsInf(s.least, 1) {
		s.least = 1
	}
}

func (s *series) knows(w int) bool { return s.model != nil && !math.IsNaN(s.offsets[w]) }

func (s *series) transformed(y float64) float64 {
	switch {
	case !s.logs:
		return y
	case s.sign*y <= 0:
		return s.sign * math.Log(s.least)
	default:
		return s.sign * math.Log(s.sign*y)
	}
}

// result returns what a value in the model's standardised units stands for on a workload.
func (s *series) result(w int, z float64) float64 {
	return s.unaligned(w, s.model.Warp.Invert(z))
}

// predictive returns the series with the model to state beliefs with.
func (s series) predictive() *series {
	s.model = s.model.Predictive()
	return &s
}

// estimate turns a belief about u into one about the result on a workload.
func (s *series) estimate(w int, e gp.Estimate) gp.Estimate {
	result := func(u float64) float64 { return s.unaligned(w, u) }
	halfWidth := func(deviation float64) float64 { return result(e.Mean+deviation)/2 - result(e.Mean-deviation)/2 }
	e.SD, e.NoiseSD = halfWidth(e.SD), halfWidth(e.NoiseSD)
	e.Mean, e.Lower, e.Upper = result(e.Mean), result(e.Lower), result(e.Upper)
	e.MeasurementLower, e.MeasurementUpper = result(e.MeasurementLower), result(e.MeasurementUpper)
	return e
}

// estimateAverage returns the belief about the average at some points, one on each of the workloads, by the delta method. With a
// the average's gradient in the model's values and C their covariance, a deviation moves those by Ca/√(aᵀCa); likewise for the noise.
func (s *series) estimateAverage(workloads []int, points [][]float64) gp.Estimate {
	const step = 0.5 // a wide step, so that the worst feels its rivals
	count := len(points)
	beliefs, slope, values := make([]gp.Marginal, count), make([]float64, count), make([]float64, count)
	for g, x := range points {
		beliefs[g] = s.model.At(x)
	}
	moved := func(by float64, direction []float64) float64 {
		for g, w := range workloads {
			values[g] = s.result(w, beliefs[g].Mean+by*direction[g])
		}
		return s.averageOf(values)
	}
	for g := range slope {
		alone := make([]float64, count)
		alone[g] = math.Sqrt(beliefs[g].Variance + beliefs[g].Noise)
		slope[g] = (moved(step, alone) - moved(-step, alone)) / alone[g]
	}
	// The weightiest member gives the correlations, and the whole model the variances.
	_, covariance := s.model.Members[0].Covariance(points)
	doubt, noise := make([]float64, count), make([]float64, count)
	stretch := func(g int) float64 { return math.Sqrt(beliefs[g].Variance / max(covariance.At(g, g), 1e-12)) }
	for g := range doubt {
		for h := range slope {
			doubt[g] += stretch(g) * covariance.At(g, h) * stretch(h) * slope[h]
		}
		noise[g] = beliefs[g].Noise * slope[g]
	}
	both := slices.Clone(doubt)
	linalg.Axpy(both, 1, noise)
	for _, direction := range [][]float64{doubt, noise, both} {
		if variance := linalg.Dot(slope, direction); variance > 0 {
			linalg.Scale(direction, 1/math.Sqrt(variance), direction)
		}
	}
	reach := s.model.Reach(gp.Tail)
	low, high, lowest, highest := moved(-reach, doubt), moved(reach, doubt), moved(-reach, both), moved(reach, both)
	return gp.Estimate{
		Mean: moved(0, doubt), Lower: min(low, high), Upper: max(low, high),
		MeasurementLower: min(low, high, lowest, highest), MeasurementUpper: max(low, high, lowest, highest),
		SD: math.Abs(moved(1, doubt)-moved(-1, doubt)) / 2, NoiseSD: math.Abs(moved(1, noise)-moved(-1, noise)) / 2,
	}
}

// showsNoise reports whether a run states its noise, or one has been repeated with another result.
func (s *series) showsNoise(settings []*setting) bool {
	return s.data.Noise != nil || slices.ContainsFunc(settings, func(one *setting) bool {
		return slices.ContainsFunc(one.results, func(runs []int) bool {
			return slices.ContainsFunc(runs, func(i int) bool { return math.Abs(s.data.Y[i]-s.data.Y[runs[0]]) > 0 })
		})
	})
}

// averageOf returns what a setting is judged by, from its value on each workload, or NaN where there is none.
// A result that is only limited must keep to its limits on every workload, so it is the nearest to breaking them.
func (s *series) averageOf(values []float64) float64 {
	total, count, worst, room := 0.0, 0.0, math.NaN(), math.Inf(1)
	for _, y := range values {
		if math.IsNaN(y) {
			continue
		}
		if count++; s.average == Geometric {
			total += s.transformed(y)
		} else {
			total += y
		}
		left := s.merit(y)
		if !s.Objective && s.Limits != nil {
			left = min(y-s.Limits[0], s.Limits[1]-y)
		}
		if left <= room {
			worst, room = y, left
		}
	}
	switch {
	case s.average == Worst || !s.Objective && s.Limits != nil:
		return worst
	case s.average == Geometric:
		return s.sign * math.Exp(s.sign*total/count)
	default:
		return total / count
	}
}

// reading returns the mean of a setting's readings on a workload, or NaN.
func (s *series) reading(of *setting, w int) float64 {
	total, count := 0.0, 0.0
	for _, i := range of.results[w] {
		if y := s.data.Y[i]; !math.IsNaN(y) {
			total, count = total+y, count+1
		}
	}
	return total / count
}

// fitOne aligns the workloads and models the series, and says what was unusual.
func (r *race) fitOne(ctx context.Context, s *series) (notes []string, err error) {
	s.setLeast(s.data.Y)
	for i, y := range s.data.Y {
		if _, listed := r.workloadOf(s.data.X[i]); listed && !math.IsNaN(y) {
			if s.held = append(s.held, i); s.sign*y <= 0 && s.logs && s.Objective {
				notes = []string{"a result of 0 counts, in the geometric mean, as the least result above 0"}
			}
		}
	}
	if len(s.held) == 0 {
		return nil, nil
	}
	if len(s.held) > mostExact {
		s.held = s.held[len(s.held)-localSize:] // it only fills gaps, and those that matter are in the latest settings
	}
	rows := make([][]float64, len(r.settings))
	for i, one := range r.settings {
		for w := range one.results {
			rows[i] = append(rows[i], s.reading(one, w))
		}
	}
	s.align(rows)
	data := s.data.Pick(s.held)
	for g, y := range data.Y {
		w, _ := r.workloadOf(data.X[g])
		data.Y[g] = (s.transformed(y) - s.offsets[w]) / s.scales[w]
		if data.Noise != nil {
			data.Noise[g] = (s.transformed(y+s.sign*data.Noise[g]) - s.transformed(y)) * s.sign / s.scales[w]
		}
	}
	m, unusual, err := r.fit(ctx, &Outcome{Model: s.Model}, data, upTo(len(data.Y)), max(r.Cores/len(r.series), 1))
	s.model = m.model
	return append(notes, unusual...), err
}

// filler returns a function that gives a setting's value on each workload: its reading, or else the median of the belief.
func (r *race) filler(s *series) func(*setting) []float64 {
	var means []*gp.Path
	var scratch gp.PathScratch
	if s.model != nil {
		for _, member := range s.model.Members {
			means = append(means, member.Shifted(nil, nil))
		}
	}
	return func(of *setting) []float64 {
		values := make([]float64, len(of.results))
		for w := range values {
			switch values[w] = s.reading(of, w); {
			case !math.IsNaN(values[w]):
			case s.Formula != nil:
				values[w] = s.Formula(r.on(of.x, w))
			case s.knows(w):
				x, z := r.on(of.x, w), 0.0
				for m, mean := range means {
					z += s.model.Members[m].Weight * mean.At(x, nil, &scratch)
				}
				values[w] = s.result(w, z)
			}
		}
		return values
	}
}

func column(rows [][]float64, j int) []float64 {
	values := make([]float64, len(rows))
	for i, row := range rows {
		values[i] = row[j]
	}
	return values
}

func present(values []float64) []float64 { return slices.DeleteFunc(slices.Clone(values), math.IsNaN) }

// median passes over NaN, and is NaN if that leaves nothing.
func median(values []float64) float64 {
	sorted := present(values)
	if slices.Sort(sorted); len(sorted) == 0 {
		return math.NaN()
	}
	return sorted[(len(sorted)-1)/2]/2 + sorted[len(sorted)/2]/2
}

// deviationFrom returns the median distance of the values from a centre.
func deviationFrom(center float64, values []float64) float64 {
	distances := make([]float64, len(values))
	for i, v := range values {
		distances[i] = math.Abs(v - center)
	}
	return median(distances)
}
