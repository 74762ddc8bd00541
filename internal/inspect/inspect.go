// Package inspect gives the report what it needs of a lode.Optimizer beyond the public methods, which can never change.
package inspect

import (
	"context"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/spec"
)

// Of returns the Model of a *lode.Optimizer. That package sets it, since this one cannot import it.
var Of func(optimizer any) Model

// Model answers for an optimiser that has a result. It takes points as the optimiser's Predict does.
type Model interface {
	// Means returns the predictions with no intervals, at a small part of their cost.
	Means(ctx context.Context, points []spec.Params) ([]Means, error)
	// Feasible returns the chance that each point meets the measured constraints, or NaN if there are none.
	Feasible(ctx context.Context, points []spec.Params) ([]float64, error)
	// Failing reports whether each point probably lies where trials fail.
	Failing(ctx context.Context, points []spec.Params) ([]bool, error)
	// Portable returns the models that another program can evaluate.
	Portable(ctx context.Context) (Portable, error)
}

// Means is what is predicted at one point.
type Means struct {
	Of spec.Results
	// Infeasible says that one of them breaks a measured constraint.
	Infeasible bool
}

// Portable holds models by the names of their results. Their features are a point's coordinates, and then
// the row for its category from each of the Embeddings that is not nil.
type Portable struct {
	Results    map[string]*Result
	Embeddings [][][]float64
}

// Result is the model of one result: of the result times Sign or, if Log, of its logarithm.
type Result struct {
	*gp.Portable
	Sign float64  `json:"sign"`
	Log  bool     `json:"log,omitempty"`
	Min  *float64 `json:"min,omitempty"`
	Max  *float64 `json:"max,omitempty"`
}
