package propose

import (
	"math"
	"slices"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/policy"
	"github.com/lode/lode/internal/space"
	"github.com/lode/lode/internal/transfer"
)

// Outcome is one result of a trial, and what is asked of it.
type Outcome struct {
	Model gp.Config
	// Earlier, unless nil, holds the earlier studies that ranked this result.
	Earlier *transfer.Sources
	// Formula, unless nil, gives the result at a point exactly, and there is nothing to learn.
	Formula func(x []float64) float64
	// ByReadings ranks the trials by their readings, whatever noise the model finds.
	ByReadings bool
	// Objective says that the result is to be maximised, or unless Target is nil to come close to that.
	Objective bool
	Target    *float64
	// Reference, unless nil, is the least merit that counts towards the hypervolume.
	Reference *float64
	// Limits, unless nil, holds the least and the most that a feasible trial may measure.
	Limits *[2]float64
}

// merit returns how good a result is: the higher the better.
func (o *Outcome) merit(result float64) float64 {
	if o.Target != nil {
		return -math.Abs(result - *o.Target)
	}
	return result
}

// allows reports whether a reading keeps to the limits. One that is missing, as NaN, breaks none.
func (o *Outcome) allows(reading float64) bool {
	return o.Limits == nil || !(reading < o.Limits[0] || reading > o.Limits[1])
}

// modelled is an Outcome with its model.
type modelled struct {
	*Outcome
	// Model is nil if no trial has this result. For an objective it holds every trial that the surrogate do.
	model *gp.Model
	// observed gives, for each of its observations, the index among those trials.
	observed []int
	// stated says whether the user has said how noisy the readings are.
	stated bool
	// data is what the model was fitted to.
	data gp.Data
	// readings holds, for each of those trials, the average of the readings at its point, or NaN.
	readings []float64
	// fantasized is the weightiest member, after it has also observed its own mean at failed and pending points.
	fantasized *gp.Posterior
}

// averageReadings returns, for each observation, the average of those at its point that are not NaN.
func averageReadings(data gp.Data) []float64 {
	first, group := make(map[string]int, len(data.Y)), make([]int, len(data.Y))
	averages, counts := make([]float64, len(data.Y)), make([]float64, len(data.Y))
	for i, x := range data.X {
		key := space.Key(x)
		if _, seen := first[key]; !seen {
			first[key], averages[i] = i, math.NaN()
		}
		g := first[key]
		switch group[i] = g; {
		case math.IsNaN(data.Y[i]):
		case counts[g] == 0:
			averages[g], counts[g] = data.Y[i], 1
		default:
			counts[g]++
			averages[g] += data.Y[i]/counts[g] - averages[g]/counts[g]
		}
	}
	for i, g := range group {
		averages[i] = averages[g]
	}
	return averages
}

// allowForTroubles brings an objective's readings up to date, and leaves out those that are suspect.
// One that is censored becomes what the model believes, or is left out if it does not settle whether a limit holds.
// A reading that breaks a limit stays, suspect or not: that is the safe side.
func (m *modelled) allowForTroubles(data gp.Data) {
	if m.model.Outliers == nil && m.model.Drifts == nil && data.Censored == nil {
		return
	}
	data.Y = slices.Clone(data.Y)
	for g, i := range m.observed {
		switch {
		case data.Side(i) != 0 && m.Objective:
			if believed := m.model.Warp.Invert(m.model.Fitted(g)); data.Side(i)*(believed-data.Y[i]) > 0 {
				data.Y[i] = believed
			}
		case data.Side(i) != 0 && m.Limits != nil:
			data.Y[i] = m.settling(data.Y[i], data.Side(i))
		case !m.allows(data.Y[i]):
		case slices.Contains(m.model.Outliers, g):
			data.Y[i] = math.NaN()
		case m.model.Drifts != nil:
			data.Y[i] = m.model.Warp.Invert(m.model.Members[0].Y[g])
		}
	}
	m.readings = averageReadings(data)
}

// settling returns a value just beyond a censored reading, if that proves whether the limits hold, and otherwise NaN.
func (o *Outcome) settling(reading, side float64) float64 {
	near, far := math.Nextafter(reading, side*math.Inf(1)), side*math.Inf(1)
	if side > 0 && near > o.Limits[1] || side < 0 && near < o.Limits[0] || o.allows(near) && o.allows(far) {
		return near
	}
	return math.NaN()
}

// exact reports whether the readings have so little noise that they count for more than the model does.
func (m *modelled) exact() bool {
	const slight = 0.02 // of the results' deviation: under what a kernel's misfit alone gives on exact results
	for i, noise := range m.model.Members[0].N {
		if noise >= slight*slight && (m.data.Doubt == nil || m.data.Doubt[i] == 0) && m.data.Side(i) == 0 && !slices.Contains(m.model.Outliers, i) {
			return false
		}
	}
	return true
}

// believed returns an objective's true value at each trial, as best it is known.
func (m *modelled) believed() []float64 {
	warp, noise, values := &m.model.Warp, m.model.Members[0].N, slices.Clone(m.readings)
	if !m.exact() && !m.ByReadings {
		detail := m.realShare() * slices.Min(noise) // Whatever noise a point has beyond the least is not detail.
		for i, reading := range m.readings {
			mean := m.model.Fitted(i)
			values[i] = warp.Invert(mean + detail/noise[i]*(warp.Apply(reading)-mean))
		}
	}
	for _, i := range m.model.Outliers {
		values[i] = warp.Invert(m.model.Fitted(i))
	}
	return values
}

// realShare returns how much of the learned noise to take for detail that is too fine for the kernel, which is real
// and stays with its point. Only close neighbours can tell the two apart: each of the best points that
// disagrees with one speaks for noise. Noise that the user states is all noise.
func (m *modelled) realShare() float64 {
	const best, mostReal = 10, 0.6 // with no neighbour to ask, a reading counts for a little more than the model
	if m.stated {
		return 0
	}
	post, disagreement := m.model.Members[0], 0.0
	covariances, scratch := make([]float64, len(post.Y)), new(gp.Scratch)
	for _, i := range least(best, len(post.Y), func(i int) float64 { return -m.merit(m.model.Warp.Invert(post.Fitted(i))) }) {
		post.Kernel.Row(covariances, post.X.List[i], &post.X, scratch)
		covariances[i] = math.Inf(-1)
		j := slices.Index(covariances, slices.Max(covariances))
		// They are close if, before any data, their true values would differ by less than the noise.
		if j >= 0 && post.Kernel.Variance(post.X.List[i])-covariances[j] < post.N[i] {
			gap := post.N[i]*post.Alpha[i] - post.N[j]*post.Alpha[j] // between their residuals
			disagreement += min(gap*gap/(post.N[i]+post.N[j]), 2)
		}
	}
	return mostReal / (1 + disagreement)
}

// bounds returns the limits in the units of a model of this outcome.
func (m *modelled) bounds(model *gp.Model) (low, high float64) {
	return model.Warp.Limits(m.Limits[0], m.Limits[1])
}

// chanceAt returns the probability that the true value at x keeps to the limits, as the search sees it. It is 0 with no model.
func (m *modelled) chanceAt(x []float64) float64 {
	if m.model == nil {
		return 0
	}
	return m.chanceBy(m.model, m.model.At(x))
}

func (m *modelled) chanceBy(model *gp.Model, at gp.Marginal) float64 {
	low, high := m.bounds(model)
	return math.Exp(policy.LogWithin(low, high, &at, nil))
}
