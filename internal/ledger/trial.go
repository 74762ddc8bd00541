package ledger

import (
	"fmt"
	"maps"
	"slices"

	"github.com/lode/lode/internal/spec"
)

// State is where a trial stands. Later releases may add more.
type State string

// The states of a trial.
const (
	Pending  State = "pending"
	Running  State = "running"
	Complete State = "complete"
	Failed   State = "failed"
	Pruned   State = "pruned"
	Canceled State = "canceled"
	Declined State = "declined"
)

// Role is why a trial was run. Later releases may add more.
type Role string

// The roles of a trial.
const (
	Search          Role = "search"
	Baseline        Role = "baseline"
	ConfirmBaseline Role = "confirm-baseline"
	ConfirmWinner   Role = "confirm-winner"
	Simplify        Role = "simplify"
)

var (
	states = []State{Pending, Running, Complete, Failed, Pruned, Canceled, Declined}
	roles  = []Role{Search, Baseline, ConfirmBaseline, ConfirmWinner, Simplify}
)

// Trial is one evaluation of the objective. Trials survive encoding/json unchanged, so they can be saved and added again later.
type Trial struct {
	// Number is -1 in a recommendation that has not been tried, as may happen under a context. That has no State.
	Number int   `json:"number"`
	State  State `json:"state"`
	// Role is "search" if left empty.
	Role    Role         `json:"role,omitempty"`
	Params  spec.Params  `json:"params"`
	Results spec.Results `json:"results,omitempty"`
	// Text holds the results that are not numbers, such as a checkpoint's path. A reading such as "<0.05" or "pass"
	// stands here, and its number (0.05, or 1) under the same name in Results.
	Text map[string]string `json:"text,omitempty"`
	// Reason says, for a person, why a trial failed or was pruned.
	Reason string `json:"reason,omitempty"`
	// Lost marks a failure that says nothing about the point, as when its machine went down. The search ignores it.
	Lost bool `json:"lost,omitempty"`
	// Interrupted marks, in a listing of stored trials, a running one whose run has died. The next run takes it up.
	Interrupted bool `json:"interrupted,omitempty"`
	// Curves holds the interim reports of each result, by rising step. Step names what the steps count, such as "epoch".
	Step   string               `json:"step,omitempty"`
	Curves map[string][]Interim `json:"curves,omitempty"`
	// Predicted, Feasible, Score and Policy are as in a Prediction, at the time that the
	// trial was suggested. Policy is "start" for one of the start points.
	Predicted map[string]spec.Estimate `json:"predicted,omitempty"`
	Feasible  *float64                 `json:"feasible,omitempty"`
	Score     *float64                 `json:"score,omitempty"`
	Policy    string                   `json:"policy,omitempty"`
	// Workloads, in a recommendation, holds what is predicted on each workload. Params then lack
	// the workload, Results and Predicted are averages over them, and Number is that of the latest run.
	Workloads map[string]map[string]spec.Estimate `json:"workloads,omitempty"`
	// Suspect lists readings that the others contradict: in a recommendation, those of the whole study. It is never stored.
	Suspect []Suspect `json:"suspect,omitempty"`
	// Note says what was unusual about the trial, such as a numerical fallback.
	Note string `json:"note,omitempty"`
}

// Suspect is a reading that the others contradict: a slip, a disturbed run, or a peak that no other trial has yet found.
type Suspect struct {
	// Number is the trial's.
	Number  int     `json:"number"`
	Result  string  `json:"result"`
	Reading float64 `json:"reading"`
	// Expected is what the other trials say of that point.
	Expected float64 `json:"expected"`
}

// Outcome is the part of a [Trial] that running it decides. Temporal's histories hold its JSON.
type Outcome struct {
	State   State                `json:"state"`
	Results spec.Results         `json:"results,omitempty"`
	Text    map[string]string    `json:"text,omitempty"`
	Reason  string               `json:"reason,omitempty"`
	Lost    bool                 `json:"lost,omitempty"`
	Step    string               `json:"step,omitempty"`
	Curves  map[string][]Interim `json:"curves,omitempty"`
}

// OutcomeOf returns a trial's outcome.
func OutcomeOf(t Trial) Outcome {
	return Outcome{t.State, t.Results, t.Text, t.Reason, t.Lost, t.Step, t.Curves}
}

// Onto returns a trial with this outcome in place of its own.
func (o Outcome) Onto(t Trial) Trial {
	t.State, t.Results, t.Text, t.Reason, t.Lost, t.Step, t.Curves = o.State, o.Results, o.Text, o.Reason, o.Lost, o.Step, o.Curves
	return t
}

// IsOpen reports whether a trial still waits for its outcome.
func IsOpen(t Trial) bool { return t.State == Pending || t.State == Running }

// IsSetAside reports a trial that will not be run, and takes up no budget.
func IsSetAside(t Trial) bool { return t.State == Canceled || t.State == Declined }

// IsConfirmation reports a fresh run of the baseline, the winner or a mixture of them. It is no part of the search, and the
// model never sees one: the choice of the winner must owe nothing to the readings that test it.
func IsConfirmation(t Trial) bool {
	return t.Role == ConfirmBaseline || t.Role == ConfirmWinner || t.Role == Simplify
}

// IsEvidence reports whether a trial that has run, or will, tells the search anything about its point.
func IsEvidence(t Trial) bool {
	return !IsConfirmation(t) && !IsSetAside(t) && (t.State != Failed || !t.Lost)
}

// Unplanned returns a pending trial that no policy chose. Its Policy, which programs read, is its role.
func Unplanned(role Role, params spec.Params) Trial {
	return Trial{State: Pending, Role: role, Params: params, Policy: string(role)}
}

// Clone returns a copy that shares no memory with t.
func Clone(t Trial) Trial {
	t.Params, t.Results, t.Text, t.Predicted = maps.Clone(t.Params), maps.Clone(t.Results), maps.Clone(t.Text), maps.Clone(t.Predicted)
	t.Curves, t.Suspect = maps.Clone(t.Curves), nil // The model decides that anew.
	for name, curve := range t.Curves {
		t.Curves[name] = slices.Clone(curve)
	}
	t.Workloads = maps.Clone(t.Workloads)
	for name, predicted := range t.Workloads {
		t.Workloads[name] = maps.Clone(predicted)
	}
	if t.Feasible != nil {
		t.Feasible = new(*t.Feasible)
	}
	if t.Score != nil {
		t.Score = new(*t.Score)
	}
	return t
}

// CheckRole refuses a role that is neither empty nor known.
func CheckRole(role Role) error {
	if role != "" && !slices.Contains(roles, role) {
		return fmt.Errorf("%q is not a role; expected search, baseline, confirm-baseline, confirm-winner or simplify", role)
	}
	return nil
}
