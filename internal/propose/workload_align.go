package propose

import (
	"math"
	"slices"
)

// AveragesOf returns what each of some settings is judged by in the o-th outcome, from its reading on each workload, or NaN.
// It needs no model: on a workload that it has not run, a setting is taken to stand as it does on the others.
func (p *Problem) AveragesOf(o int, readings [][]float64) []float64 {
	s, all := p.seriesOf(o), slices.Concat(readings...)
	if s.logs && slices.ContainsFunc(all, func(y float64) bool { return s.sign*y < 0 }) { // as an earlier study on another scale may have
		s.logs, s.average = false, Arithmetic
	}
	if s.setLeast(all); slices.ContainsFunc(all, math.IsNaN) {
		s.align(readings)
	}
	averages := make([]float64, len(readings))
	for i, row := range readings {
		averages[i] = s.averageOf(s.filled(row))
	}
	return averages
}

// filled returns a setting's readings with its mean standing in place of each that it lacks.
func (s *series) filled(row []float64) []float64 {
	known := len(present(row))
	if known == 0 || known == len(row) {
		return row
	}
	standing := 0.0
	for w, y := range row {
		if !math.IsNaN(y) {
			standing += (s.transformed(y) - s.offsets[w]) / s.scales[w] / float64(known)
		}
	}
	row = slices.Clone(row)
	for w, y := range row {
		if math.IsNaN(y) {
			row[w] = s.unaligned(w, standing)
		}
	}
	return row
}

// unaligned returns the result on a workload that u stands for.
func (s *series) unaligned(w int, u float64) float64 {
	g := s.offsets[w] + s.scales[w]*u
	if s.logs {
		return s.sign * min(math.Exp(s.sign*g), math.MaxFloat64)
	}
	return g
}

// align sets the offsets and scales from each setting's readings. Only good settings get a second run, so
// workloads are compared on the settings that they share. Medians keep one wild reading from spoiling that.
func (s *series) align(readings [][]float64) {
	rows := mapped(readings, s.transformed)
	s.scales = s.spreads(rows)
	s.offsets = polish(rows, s.scales)
}

func mapped(rows [][]float64, f func(float64) float64) [][]float64 {
	images := make([][]float64, len(rows))
	for i, row := range rows {
		images[i] = make([]float64, len(row))
		for w, y := range row {
			images[i][w] = f(y)
		}
	}
	return images
}

// shared returns the rows of the settings that have run on several workloads.
func shared(rows [][]float64) [][]float64 {
	return slices.DeleteFunc(slices.Clone(rows), func(row []float64) bool { return len(present(row)) < 2 })
}

// polish fits value = offset + scale · effect, with an effect for each row, and returns each column's offset, or NaN.
// It is a median polish (Tukey 1977): each effect given the offsets, then each offset given those.
func polish(rows [][]float64, scales []float64) (offsets []float64) {
	const rounds = 8
	for w := range scales {
		offsets = append(offsets, median(column(rows, w)))
	}
	rows = shared(rows)
	effects, aligned := make([]float64, len(rows)), make([]float64, len(scales))
	for range rounds {
		for i, row := range rows {
			for w, g := range row {
				aligned[w] = (g - offsets[w]) / scales[w]
			}
			effects[i] = median(aligned)
		}
		for w := range offsets {
			residuals := column(rows, w)
			for i := range residuals {
				residuals[i] -= scales[w] * effects[i]
			}
			if offset := median(residuals); !math.IsNaN(offset) {
				offsets[w] = offset
			}
		}
	}
	return offsets
}

// sizes returns how large each workload's results are for one and the same setting. With none but 0, it counts as the largest.
func sizes(rows [][]float64) []float64 {
	logSize := func(y float64) float64 {
		if y == 0 {
			return math.NaN()
		}
		return math.Log(math.Abs(y))
	}
	logs := polish(mapped(rows, logSize), slices.Repeat([]float64{1}, len(rows[0])))
	largest := 0.0
	if known := present(logs); len(known) > 0 {
		largest = slices.Max(known)
	}
	for w, size := range logs {
		if math.IsNaN(size) {
			size = largest
		}
		logs[w] = min(max(math.Exp(size), math.SmallestNonzeroFloat64), math.MaxFloat64)
	}
	return logs
}

// spreads returns each workload's scale, relative to the others. Before any is seen, results are taken to vary in proportion to
// their size. The median absolute deviation of n shared settings then counts for (n-1)/(n-1+trust) of the logarithm.
func (s *series) spreads(rows [][]float64) []float64 {
	const trust = 6 // that logarithm has a variance of about 1.4/n, and workloads differ by one of about 0.25
	scales := slices.Repeat([]float64{1}, len(rows[0]))
	if !s.logs {
		scales = sizes(rows)
	}
	rows = shared(rows)
	excess, freedom := make([]float64, len(scales)), make([]float64, len(scales))
	var total, weight float64
	for w := range scales {
		values := present(column(rows, w))
		if deviation := deviationFrom(median(values), values); deviation > 0 {
			excess[w], freedom[w] = math.Log(deviation/scales[w]), float64(len(values)-1)
			total, weight = total+freedom[w]*excess[w], weight+freedom[w]
		}
	}
	for w := range scales {
		if freedom[w] > 0 {
			scales[w] *= math.Exp((excess[w] - total/weight) * freedom[w] / (freedom[w] + trust))
		}
	}
	return scales
}
