package lode

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/lode/lode/internal/fidelity"
	"github.com/lode/lode/internal/ledger"
	"github.com/lode/lode/internal/propose"
	"github.com/lode/lode/internal/prune"
	"github.com/lode/lode/internal/spec"
)

// Optimizer suggests trials and learns from their results. It is safe for concurrent use.
//
// It has no hidden state: on one build and CPU, the space, the options and the trials decide
// each suggestion. A new Optimizer that is given the same trials goes on exactly as the old would have.
type Optimizer struct {
	spec  *spec.Spec
	rules ledger.Rules
	codec *spec.Codec
	// objective is the first of the outcomes.
	objective spec.Outcome
	problem   propose.Problem
	// candidates is nil unless the options give some.
	candidates *spec.Candidates
	known      *spec.Known

	mutex  sync.Mutex
	ledger ledger.Ledger
	// points holds the coordinates of each trial of the ledger, or nil if it has none or is no part of the search.
	points [][]float64
	// proposer holds the fitted model. It is nil after any change but a new suggestion.
	proposer *propose.Proposer
	// today is the context of the proposer.
	today spec.Today
	// modeled holds the ledger's position of each trial among the proposer's results.
	modeled []int
	// bounds holds what the results can be: as the options state, or else as the proposer's readings imply.
	bounds map[string]spec.Bounds
	// pruner is nil until it is needed, and after a trial has finished.
	pruner *prune.Pruner
	// fidelities goes with the proposer, if the study has a fidelity.
	fidelities *fidelity.Settings
}

// New returns an Optimizer with no trials, or an [*InputError].
func New(space Space, options Options) (*Optimizer, error) {
	s, err := spec.New(space, options)
	if err != nil {
		return nil, err
	}
	candidates, err := s.ReadCandidates()
	if err != nil {
		return nil, err
	}
	known, err := s.ReadKnown()
	if err != nil {
		return nil, err
	}
	return newOptimizer(s, candidates, known), nil
}

func newOptimizer(s *spec.Spec, candidates *spec.Candidates, known *spec.Known) *Optimizer {
	o := &Optimizer{spec: s, rules: ledger.RulesOf(s), objective: s.Outcomes[0], candidates: candidates, known: known}
	o.problem, o.codec = s.Informed(known)
	if o.candidates != nil {
		o.problem.Pool = &o.candidates.Pool
		o.problem.Model.Warp = o.problem.Model.Warp && !o.candidates.Noisy
	}
	return o
}

// Ask returns a new pending trial, or [ErrExhausted]. Its point differs from every failed one and,
// without [Options.Replicates], from every other. It keeps clear of those pending.
func (o *Optimizer) Ask(ctx context.Context) (Trial, error) {
	trials, err := o.AskBatch(ctx, 1)
	if err != nil {
		return Trial{}, err
	}
	return trials[0], nil
}

// AskBatch returns what count calls of Ask would, up to 1,000. If a finite space runs out, it
// returns the trials that were left and [ErrExhausted]. After any other error there is no new trial.
//
// The parameters named in same keep, throughout the batch, the values that suit its first trial.
func (o *Optimizer) AskBatch(ctx context.Context, count int, same ...string) ([]Trial, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if count == 0 {
		_, err := o.newBatch(Request{Same: same})
		return []Trial{}, err
	}
	return o.askFor(ctx, Request{Count: count, Same: same})
}

func (o *Optimizer) suggest(ctx context.Context, held []int) (Trial, []float64, error) {
	if err := ctx.Err(); err != nil {
		return Trial{}, nil, err
	}
	for _, start := range o.spec.Start {
		start, err := o.nextStart(ctx, start)
		if err != nil {
			return Trial{}, nil, err
		}
		x := start.X
		// A start point that was canceled has been set aside, so it too is passed over.
		tried := slices.ContainsFunc(o.points, func(tried []float64) bool { return slices.Equal(tried, x) })
		if x != nil && !tried && !slices.ContainsFunc(held, func(k int) bool { return x[k] != o.points[len(o.points)-1][k] }) {
			o.reserve(x)
			return Trial{Params: start.Params, Policy: "start", Note: strings.Join(o.today.Notes, "; ")}, x, nil
		}
	}
	if o.fidelities != nil {
		return o.suggestRun(ctx, held)
	}
	suggestion, err := o.proposer.Next(ctx)
	if err != nil {
		return Trial{}, nil, err
	}
	trial := Trial{Params: o.decode(suggestion.X), Policy: suggestion.Policy, Note: strings.Join(slices.Concat(o.today.Notes, suggestion.Notes), "; ")}
	if p := suggestion.Prediction; p != nil {
		trial.Predicted, trial.Feasible, trial.Score = o.predicted(*p, trial.Params), finiteOrNil(p.Feasible), finiteOrNil(p.Score)
	}
	return trial, suggestion.X, nil
}

// Trials returns a copy of every trial, in order.
func (o *Optimizer) Trials() []Trial {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return cloneTrials(o.ledger.Trials())
}

func cloneTrials(trials []Trial) []Trial {
	clones := make([]Trial, len(trials))
	for i, trial := range trials {
		clones[i] = ledger.Clone(trial)
	}
	return clones
}
