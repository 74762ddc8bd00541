package report

import (
	"context"
	"slices"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/inspect"
	"github.com/lode/lode/internal/spec"
)

// whatIf lets the page predict at any settings, as `lode predict` would. See web/posterior.js.
type whatIf struct {
	// Inputs has one for each parameter, and Start what is predicted at their starting values.
	Inputs []input          `json:"inputs"`
	Start  []*lode.Estimate `json:"start"`
	// Models has one for each modelled result, or nil. Without any, the page has only the slices to go by.
	Models []*inspect.Result `json:"models,omitempty"`
	// Inactive lists the parameters that are switched off by each combination of the values of the Deciding ones, the last running fastest.
	Deciding []int   `json:"deciding,omitempty"`
	Inactive [][]int `json:"inactive,omitempty"`
}

// input takes a parameter's value to its coordinate: from Values to Places, or else from a range to 0 to 1.
type input struct {
	Start  lode.Value   `json:"start"`
	Values []lode.Value `json:"values,omitempty"`
	Places []float64    `json:"places,omitempty"`
	Min    float64      `json:"min"`
	Max    float64      `json:"max"`
	Step   float64      `json:"step,omitempty"`
	Log    bool         `json:"log,omitempty"`
	// Rest is its coordinate while it is inactive, and Embedding holds the further features of each category.
	Rest      float64     `json:"rest"`
	Embedding [][]float64 `json:"embedding,omitempty"`
}

// mostCombinations bounds those of the parameters that switch others off.
const mostCombinations = 4096

// carryModel sets WhatIf.
func (a *analysis) carryModel(ctx context.Context) error {
	start := a.whole(a.anchor.Params)[0]
	predictions, err := a.optimizer.Predict(ctx, start)
	if err != nil {
		return err
	}
	portable, err := inspect.Of(a.optimizer).Portable(ctx)
	if err != nil {
		return err
	}
	w := &whatIf{Start: inOrder(predictions[0].Predicted, a.modeled), Deciding: a.Spec.Region.Deciding()}
	for k, name := range a.names {
		in := a.inputOf(k, start[name], slices.Contains(w.Deciding, k))
		in.Embedding = portable.Embeddings[k]
		w.Inputs = append(w.Inputs, in)
	}
	if a.WhatIf = w; portable.Results[a.modeled[0]] == nil || !fitsAPage(portable) || !w.listInactive(a.Spec) {
		w.Deciding = nil
		return nil
	}
	for _, result := range a.modeled {
		w.Models = append(w.Models, portable.Results[result])
	}
	return nil
}

// fitsAPage reports whether the models take at most a few megabytes, and a few seconds to factorise in a browser.
func fitsAPage(portable inspect.Portable) bool {
	const mostNumbers, mostWork = 200_000, 4 * 2000 * 2000 * 2000
	numbers, work := 0, 0.0
	for _, model := range portable.Results {
		n := len(model.X)
		numbers += n * (len(model.Categorical) + 2*len(model.Members))
		work += float64(len(model.Members)*n) * float64(n*n)
	}
	return numbers <= mostNumbers && work <= mostWork
}

func (a *analysis) inputOf(k int, start lode.Value, deciding bool) input {
	parameter, axis := a.Space[k], &a.Spec.Axes[k]
	in := input{Start: start, Rest: axis.Middle()}
	switch count := axis.Count(); {
	case parameter.Role == spec.Fidelity: // Every prediction is for the highest.
		in.Values, in.Places = []lode.Value{start}, []float64{a.Spec.Fidelities().Top}
	case axis.Categorical():
		in.Values = parameter.Values
		for i := range in.Values {
			in.Places = append(in.Places, float64(i))
		}
	case len(parameter.Values) > 0 || count > 0 && (count <= mostListed || deciding && count <= mostCombinations):
		for i := range count {
			in.Values = append(in.Values, lode.Number(axis.Decode(axis.At(i))))
		}
		if !slices.Contains(in.Values, start) { // A trial may be off the steps.
			in.Values = slices.SortedFunc(slices.Values(append(in.Values, start)), byNumber)
		}
		for _, value := range in.Values {
			place, _ := axis.Encode(value.Float()) // The model holds the anchor, so it has a place.
			in.Places = append(in.Places, place)
		}
	default:
		in.Min, in.Max, in.Step, in.Log = axis.Continuous(0), axis.Continuous(1), axis.Step(), parameter.Log
	}
	return in
}

// listInactive sets Inactive. It reports false if a condition is on a range, or the combinations are too many.
func (w *whatIf) listInactive(s *spec.Spec) bool {
	count := 1
	for _, k := range w.Deciding {
		if count *= len(w.Inputs[k].Places); count == 0 || count > mostCombinations {
			return false
		}
	}
	x := make([]float64, len(w.Inputs))
	for combination := range count {
		for _, k := range slices.Backward(w.Deciding) {
			places := w.Inputs[k].Places
			x[k], combination = places[combination%len(places)], combination/len(places)
		}
		inactive := []int{}
		for k, off := range s.Region.Inactive(x) {
			if off {
				inactive = append(inactive, k)
			}
		}
		w.Inactive = append(w.Inactive, inactive)
	}
	return true
}
