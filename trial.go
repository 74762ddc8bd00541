package lode

import "maps"

// State is where a trial stands. Later releases may add more.
type State string

// The states of a trial.
const (
	Pending  State = "pending"  // suggested, with no result yet
	Running  State = "running"  // being evaluated; the optimiser treats it as pending
	Complete State = "complete" // has a finite value for each objective
	Failed   State = "failed"   // gave no value; the search steers away from it
	Pruned   State = "pruned"   // ended early; its results are estimates, which inform the model
	Canceled State = "canceled" // set aside; it has no effect on the search
)

// Trial is one evaluation of the objective. Trials survive encoding/json
// unchanged, so they can be saved and given to [Optimizer.Add] later.
type Trial struct {
	Number  int     `json:"number"`
	State   State   `json:"state"`
	Params  Params  `json:"params"`
	Results Results `json:"results,omitempty"`
	// Reason says why a trial failed.
	Reason string `json:"reason,omitempty"`
	// Predicted, Feasible, Score and Policy are as in [Prediction], at the time that the
	// trial was suggested. Policy is "start" for one of [Options.Start].
	Predicted map[string]Estimate `json:"predicted,omitempty"`
	Feasible  *float64            `json:"feasible,omitempty"`
	Score     *float64            `json:"score,omitempty"`
	Policy    string              `json:"policy,omitempty"`
	// Note says what was unusual about the suggestion, such as a numerical fallback.
	Note string `json:"note,omitempty"`
}

// Prediction is the model's belief at a point, and the policy's interest in it.
type Prediction struct {
	Params Params `json:"params"`
	// Predicted holds an Estimate for each of [Optimizer.ResultNames] that some trial has.
	Predicted map[string]Estimate `json:"predicted,omitempty"`
	// Feasible is the chance of meeting the measured constraints, and nil if there are none.
	Feasible *float64 `json:"feasible,omitempty"`
	// Score is higher where the policy prefers to look, and nil for a policy that
	// scores nothing. With no warp it is in the objective's units; under a warp it only ranks points.
	Score *float64 `json:"score,omitempty"`
	// Policy names the policy that gave the score: never "auto", but what that chose.
	Policy string `json:"policy,omitempty"`
}

// clone returns a copy that shares no memory with t.
func (t Trial) clone() Trial {
	t.Params = maps.Clone(t.Params)
	t.Results = maps.Clone(t.Results)
	t.Predicted = maps.Clone(t.Predicted)
	t.Feasible, t.Score = copied(t.Feasible), copied(t.Score)
	return t
}

func copied(x *float64) *float64 {
	if x == nil {
		return nil
	}
	return new(*x)
}
