package report

import (
	"cmp"
	"math"
	"slices"

	"github.com/lode/lode"
)

// A number with at most mostListed values is drawn value by value, and so are mostCategories categories.
const mostListed, mostCategories = 12, 24

// axis is a parameter as it is drawn: as a list of Values, or else as a range.
type axis struct {
	Name   string       `json:"name"`
	Role   string       `json:"role,omitempty"`
	Values []lode.Value `json:"values,omitempty"`
	Min    float64      `json:"min"`
	Max    float64      `json:"max"`
	Log    bool         `json:"log,omitempty"`
	// Stepped marks a range that allows only some of its numbers.
	Stepped bool `json:"stepped,omitempty"`
	// Categorical marks Values that have no order. Omitted counts those that are left out.
	Categorical bool `json:"categorical,omitempty"`
	Omitted     int  `json:"omitted,omitempty"`

	// snap returns the allowed value that is nearest to a number in the range.
	snap func(float64) float64
}

func axesOf(subject Subject) []axis {
	axes := make([]axis, len(subject.Space))
	for i, parameter := range subject.Space {
		switch {
		case len(parameter.Values) == 0:
			axes[i] = rangeAxis(parameter)
		case subject.Spec.Axes[i].Categorical():
			axes[i] = axis{Values: mostTried(parameter, subject.Trials), Categorical: true, Omitted: max(len(parameter.Values)-mostCategories, 0)}
		default:
			axes[i] = levelsAxis(parameter)
		}
		axes[i].Name, axes[i].Role = parameter.Name, parameter.Role
	}
	return axes
}

func rangeAxis(p lode.Parameter) axis {
	a := axis{Min: p.Min, Max: p.Max, Log: p.Log, snap: func(x float64) float64 { return x }}
	step := p.Step
	if p.Integer && step == 0 {
		step = 1
	}
	if p.Min == p.Max {
		return axis{Values: []lode.Value{lode.Number(p.Min)}}
	} else if step == 0 {
		return a
	}
	steps := math.Floor((p.Max-p.Min)/step + 1e-9)
	a.snap = func(x float64) float64 { return tidy(p.Min+step*min(math.Round((x-p.Min)/step), steps), step) }
	if a.Stepped = true; steps >= mostListed {
		return a
	}
	var values []lode.Value
	for k := range int(steps) + 1 {
		values = append(values, lode.Number(a.snap(p.Min+float64(k)*step)))
	}
	return axis{Values: values}
}

// tidy takes the error of binary arithmetic out of a multiple of step, so that it equals what trials hold.
func tidy(x, step float64) float64 {
	scale := math.Pow(10, 6-math.Floor(math.Log10(step)))
	if scale < 1 || math.Abs(x*scale) > 1<<53 {
		return x
	}
	return math.Round(x*scale) / scale
}

func levelsAxis(p lode.Parameter) axis {
	levels := slices.SortedFunc(slices.Values(p.Values), byNumber)
	if len(levels) <= mostListed {
		return axis{Values: levels}
	}
	low, middle, high := levels[0].Float(), levels[len(levels)/2].Float(), levels[len(levels)-1].Float()
	// Levels that grow by ratios have their middle one nearer to the geometric mean than to the arithmetic.
	geometric := low > 0 && math.Abs(middle-math.Sqrt(low*high)) < math.Abs(middle-(low+high)/2)
	return axis{Min: low, Max: high, Stepped: true, Log: p.Scale == "log" || p.Scale != "linear" && geometric, snap: func(x float64) float64 {
		k, _ := slices.BinarySearchFunc(levels[:len(levels)-1], lode.Number(x), byNumber)
		if k > 0 && x-levels[k-1].Float() < levels[k].Float()-x {
			k--
		}
		return levels[k].Float()
	}}
}

// mostTried returns a parameter's categories or, of too many, those that were tried most.
func mostTried(p lode.Parameter, trials []lode.Trial) []lode.Value {
	if len(p.Values) <= mostCategories {
		return p.Values
	}
	counts := map[lode.Value]int{}
	for _, trial := range trials {
		counts[trial.Params[p.Name]]++
	}
	return slices.SortedStableFunc(slices.Values(p.Values), func(a, b lode.Value) int { return counts[b] - counts[a] })[:mostCategories]
}

func (a axis) varies() bool { return len(a.Values) != 1 }

// between returns the number that lies a share of the way along the range.
func (a axis) between(share float64) float64 {
	if a.Log {
		return min(a.Min*math.Pow(a.Max/a.Min, share), a.Max)
	}
	return a.Min*(1-share) + a.Max*share
}

// at returns the allowed value that lies a share, below 1, of the way along the axis.
func (a axis) at(share float64) lode.Value {
	if a.Values != nil {
		return a.Values[int(share*float64(len(a.Values)))]
	}
	return lode.Number(a.snap(a.between(share)))
}

// grid returns the listed values, or count evenly spaced ones that need not keep to steps.
func (a axis) grid(count int) []lode.Value {
	if a.Values != nil {
		return a.Values
	}
	grid := make([]lode.Value, count)
	for k := range grid {
		grid[k] = lode.Number(a.between(float64(k) / float64(count-1)))
	}
	return grid
}

// stops returns the listed values, or the allowed ones nearest to a grid of count. Those
// include own if it is in range, as a narrow peak may lie between the others.
func (a axis) stops(count int, own lode.Value) []lode.Value {
	if a.Values != nil {
		return a.Values
	}
	stops := a.grid(count)
	for k, value := range stops {
		stops[k] = lode.Number(a.snap(value.Float()))
	}
	if own.IsNumber() && own.Float() >= a.Min && own.Float() <= a.Max {
		stops = append(stops, own)
	}
	slices.SortFunc(stops, byNumber)
	return slices.Compact(stops)
}

func byNumber(a, b lode.Value) int { return cmp.Compare(a.Float(), b.Float()) }
