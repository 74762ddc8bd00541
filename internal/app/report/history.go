package report

import (
	"context"
	"maps"
	"slices"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/study"
)

// mostResults bounds the columns of results that no model is fitted to.
const mostResults = 12

// Subject is what a report is about.
type Subject struct {
	study.Snapshot
	Name string
	// PoolUnknown says that the study has candidates, for which its tried points stand in.
	PoolUnknown bool

	// FrontCommand, if set, is the `lode front` line for this study. CommandLine, if set, gives the line that runs a trial again.
	FrontCommand string
	CommandLine  func(lode.Trial) string

	source *study.Study
	// stored holds each trial's point as the source knows it, by number.
	stored map[int]lode.Params
}

// SubjectOf returns a study as it now stands.
func SubjectOf(ctx context.Context, name string, source *study.Study) (Subject, error) {
	snapshot, err := source.Snapshot(ctx)
	stored := make(map[int]lode.Params, len(snapshot.Trials))
	for _, trial := range snapshot.Trials {
		stored[trial.Number] = trial.Params
	}
	return Subject{Snapshot: withTextCategories(snapshot), Name: name, source: source, stored: stored}, err
}

// History is what can be said of a study with no model.
type History struct {
	Name        string      `json:"name"`
	Parameters  []axis      `json:"parameters"`
	Objectives  []objective `json:"objectives"`
	Constraints []string    `json:"constraints,omitempty"`
	Limits      []limit     `json:"limits,omitempty"`
	// Restricted says that some constraint is on parameters.
	Restricted bool `json:"restricted,omitempty"`
	// Results starts with the objectives. The first Modeled of them have a model.
	Results []string  `json:"results"`
	Modeled int       `json:"modeled"`
	Trials  []row     `json:"trials"`
	Curves  *curves   `json:"curves,omitempty"`
	Derived []formula `json:"derived,omitempty"`
	// Average is empty without workloads. Settings holds those that have run on all, with their averages, each as of its last run.
	Average  string `json:"average,omitempty"`
	Settings []row  `json:"settings,omitzero"`
	// FrontCommand is that of the [Subject].
	FrontCommand string `json:"front_command,omitempty"`
	// Clock says what the trials' Seconds count.
	Clock    string   `json:"clock,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

type objective struct {
	Name     string   `json:"name"`
	Maximize bool     `json:"maximize,omitempty"`
	Match    *float64 `json:"match,omitempty"`
	Explore  bool     `json:"explore,omitempty"`
}

// row is a trial with its values in the order of a History's names, and nil for those that it lacks.
type row struct {
	Number    int               `json:"number"`
	State     lode.State        `json:"state,omitempty"`
	Role      lode.Role         `json:"role,omitempty"`
	Params    []*lode.Value     `json:"params,omitempty"`
	Results   []*float64        `json:"results"`
	Text      map[string]string `json:"text,omitempty"`
	Reason    string            `json:"reason,omitempty"`
	Policy    string            `json:"policy,omitempty"`
	Seconds   *float64          `json:"seconds,omitempty"`
	Predicted []*lode.Estimate  `json:"predicted,omitempty"`
	Feasible  *float64          `json:"feasible,omitempty"`
	// Outside marks a trial beyond today's bounds or constraints, which cannot be the best.
	Outside bool `json:"outside,omitempty"`
	// Interrupted marks a running trial whose run has died.
	Interrupted bool `json:"interrupted,omitempty"`
	// Lost marks a failure that says nothing of its settings.
	Lost bool `json:"lost,omitempty"`
	// Command runs a trial of the front again.
	Command string `json:"command,omitempty"`
}

// Describe returns a study's History. It fits nothing.
func Describe(subject Subject) (History, error) {
	modeled := subject.Spec.ResultNames()
	history := History{
		Name: subject.Name, FrontCommand: subject.FrontCommand, Parameters: axesOf(subject), Constraints: subject.Options.Constraints,
		Results: withOtherResults(modeled, subject.Trials), Modeled: len(modeled),
		Trials: make([]row, len(subject.Trials)), Warnings: subject.Warnings, Curves: curvesOf(subject, modeled),
	}
	for _, aim := range subject.Options.Objectives {
		history.Objectives = append(history.Objectives, objective{aim.Name, aim.Maximize, aim.Match, aim.Explore})
	}
	names := subject.parameterNames()
	for i, trial := range subject.Trials {
		history.Trials[i] = row{
			Number: trial.Number, State: trial.State, Role: trial.Role, Text: trial.Text, Reason: clipped(trial.Reason), Policy: trial.Policy,
			Outside: !subject.Spec.Recommendable(trial.Params), Interrupted: trial.Interrupted, Lost: trial.Lost,
			Params: inOrder(trial.Params, names), Results: inOrder(trial.Results, history.Results),
		}
	}
	history.time(subject)
	history.addRoles(subject)
	history.addLimits(subject.Spec.Limits)
	return history, nil
}

func (s Subject) parameterNames() []string {
	names := make([]string, len(s.Space))
	for i, parameter := range s.Space {
		names[i] = parameter.Name
	}
	return names
}

// time gives the trials their Seconds: from the store or, failing that, by adding up their own durations.
func (h *History) time(subject Subject) {
	if len(subject.Finished) > 0 {
		h.Clock = "since the start"
		for i := range h.Trials {
			if finished, known := subject.Finished[i]; known {
				h.Trials[i].Seconds = new(finished.Seconds())
			}
		}
		return
	}
	total := 0.0
	for i, trial := range subject.Trials {
		if seconds, known := trial.Results["wall_seconds"]; known {
			total += seconds
			h.Trials[i].Seconds, h.Clock = new(total), "of trials, added up"
		}
	}
}

// withOtherResults appends to names the other results that most trials have.
func withOtherResults(names []string, trials []lode.Trial) []string {
	counts := map[string]int{}
	for _, trial := range trials {
		for name := range trial.Results {
			counts[name]++
		}
	}
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(counts)), func(name string) bool { return slices.Contains(names, name) })
	slices.SortStableFunc(others, func(a, b string) int { return counts[b] - counts[a] })
	return slices.Concat(names, others[:min(mostResults, len(others))])
}

func inOrder[M ~map[string]V, V any](values M, names []string) []*V {
	ordered := make([]*V, len(names))
	for i, name := range names {
		if value, found := values[name]; found {
			ordered[i] = &value
		}
	}
	return ordered
}

// clipped keeps the start of a reason, which may hold a command's output.
func clipped(reason string) string {
	const most = 300
	if letters := []rune(reason); len(letters) > most {
		return string(letters[:most]) + "…"
	}
	return reason
}
