package lode

import "github.com/lode/lode/internal/ledger"

// State is where a trial stands. Later releases may add more.
type State = ledger.State

// The states of a trial.
const (
	Pending  = ledger.Pending  // suggested, with no result yet
	Running  = ledger.Running  // being evaluated; the optimiser treats it as pending
	Complete = ledger.Complete // has a finite value for each objective
	Failed   = ledger.Failed   // gave no value; the search steers away from it
	Pruned   = ledger.Pruned   // ended early; its curves or, with none, its results inform the model
	Canceled = ledger.Canceled // set aside; it has no effect on the search
	Declined = ledger.Declined // set aside, and not wanted again; the search keeps clear of it as of a pending trial
)

// Role is why a trial was run: "search", "baseline", or "confirm-baseline" or "confirm-winner"
// for a fresh run that measures the gain, or "simplify" for one that tests some of the changes.
// The model never sees a fresh run. Later releases may add more.
type Role = ledger.Role

// Trial is one evaluation of the objective: its Number, State, Role, Params and Results, and what was predicted of it.
// Trials survive encoding/json unchanged, so they can be saved and given to [Optimizer.Add] later. See [ledger.Trial].
type Trial = ledger.Trial

// Interim is a point of a trial's learning curve: the Value that a result had at a Step.
type Interim = ledger.Interim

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
