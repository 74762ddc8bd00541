package cli

import (
	"context"
	"fmt"
	"maps"
	"strings"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/runner"
	"github.com/lode/lode/internal/app/schedule"
	"github.com/lode/lode/internal/app/studyfile"
	"github.com/lode/lode/internal/ledger"
)

// progress shows a run on standard error: a bar on a terminal, and otherwise a line a trial.
// Failures and notices get their lines either way. It is safe for concurrent use.
type progress struct {
	out  *console
	file studyfile.Study
	// broken returns the measured constraints that a trial breaks.
	broken func(lode.Trial) []string
	budget int
	// alone is set for a worker, which knows only its own trials.
	alone bool
	// simplifying is set for `lode simplify`, which has no bar, and confirms the simplified settings.
	simplifying bool

	mutex       sync.Mutex
	bar         *progressbar.ProgressBar // nil off a terminal, and once closed
	now         ledger.Progress
	began       time.Time // zero until the first call of Advanced
	before      int       // how much of the budget had finished by then
	shownOutput bool
	confirming  bool
	// said holds the warnings and the reasons for failure that have been shown, and ran the command line of each failure yet to be.
	said map[string]bool
	ran  map[int]string
}

// running returns the command as a run evaluates it. Each warning about its output is shown once.
func (p *progress) running(command runner.Command) schedule.Evaluate {
	p.said, p.ran = map[string]bool{}, map[int]string{}
	return func(ctx context.Context, attempt runner.Attempt) (runner.Outcome, error) {
		outcome, err := command.Run(ctx, attempt)
		p.above(func() {
			for _, warning := range outcome.Warnings {
				if !p.said[warning] {
					p.said[warning] = true
					p.out.notice("warning: " + warning)
				}
			}
			if outcome.Failure != "" {
				p.ran[attempt.Trial] = outcome.Line
			}
		})
		return outcome, err
	}
}

// Advanced implements [schedule.Observer].
func (p *progress) Advanced(now ledger.Progress) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.now = now
	if p.began.IsZero() && !p.simplifying {
		p.began, p.before = time.Now(), now.Done
		if p.file.Spec.Fidelities() != nil && p.before > 0 {
			p.out.notice(fmt.Sprintf("resuming with %s finished, which used %d of a budget of %d", counted(now.Finished(), "trial"), now.Done, p.budget))
		} else if p.before > 0 {
			p.out.notice(fmt.Sprintf("resuming with %s finished, of a budget of %d", counted(now.Finished(), "trial"), p.budget))
		}
		if isTerminal(p.out.stderr) && p.before < p.budget {
			// The library would reckon the time left as if the trials of earlier runs had taken none.
			p.bar = progressbar.NewOptions(p.budget,
				progressbar.OptionSetWriter(p.out.stderr), progressbar.OptionSetWidth(20), progressbar.OptionShowCount(),
				progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false),
				progressbar.OptionShowDescriptionAtLineEnd(), progressbar.OptionClearOnFinish())
		}
	}
	p.draw()
}

// Finished implements [schedule.Observer].
func (p *progress) Finished(trial lode.Trial, errorOutput string) {
	p.above(func() {
		if trial.State != lode.Failed && p.bar != nil {
			return
		}
		line := fmt.Sprintf("trial %d: %s with %s", trial.Number, p.describe(trial), describeChanges(p.file, trial.Params))
		if !p.alone {
			line = fmt.Sprintf("[%d/%d] %s", p.now.Done, p.budget, line)
		}
		if bestSoFar := p.bestSoFar(); bestSoFar != "" {
			line += "; " + bestSoFar
		}
		p.out.notice(line)
		p.explainFailure(trial, errorOutput)
	})
}

// Confirmed implements [schedule.Observer].
func (p *progress) Confirmed(trial lode.Trial, errorOutput string) {
	p.close()
	p.above(func() {
		defer p.explainFailure(trial, errorOutput)
		if trial.Role == ledger.Simplify {
			p.out.notice(fmt.Sprintf("[simplify] trial %d: %s with %s", trial.Number, p.describe(trial), describeChanges(p.file, trial.Params)))
			return
		}
		if !p.confirming {
			p.confirming = true
			p.out.notice(fmt.Sprintf("confirming the gain, by %s of fresh runs", counted(p.file.Confirm, "pair")) + onEach(p.file))
		}
		role := "best settings"
		if trial.Role == ledger.ConfirmBaseline {
			role = "baseline"
		} else if p.simplifying {
			role = "simplified settings"
		}
		p.out.notice(fmt.Sprintf("[confirm] trial %d: %s with the %s", trial.Number, p.describe(trial), role) + onWorkload(p.file, trial))
	})
}

func (p *progress) describe(trial lode.Trial) string {
	text := describeOutcome(trial, resultNames(p.file))
	if broken := p.broken(trial); trial.State == lode.Complete && len(broken) > 0 {
		text += " (breaks " + strings.Join(broken, ", ") + ")"
	}
	return text
}

// describeChanges gives the settings that differ from the baseline, or all if there is none, as far as a line has room.
func describeChanges(file studyfile.Study, params lode.Params) string {
	const room = 120
	changed := maps.Clone(params)
	maps.DeleteFunc(changed, func(name string, value lode.Value) bool {
		old, given := file.Baseline[name]
		return given && old == value
	})
	if _, hasWorkload := changed[file.Spec.Workload()]; len(changed) == 0 {
		return "the baseline"
	} else if hasWorkload && len(changed) == 1 && file.Baseline != nil {
		return "the baseline" + onWorkload(file, lode.Trial{Params: params})
	}
	text, left := "", len(changed)
	for k := range file.Space {
		setting := describePoint(file.Space[k:k+1], changed)
		if setting != "" && (text == "" || len(text)+len(setting) < room || file.Space[k].Role != "") {
			text, left = strings.TrimPrefix(text+" "+setting, " "), left-1
		}
	}
	if left > 0 {
		text += fmt.Sprintf(" and %d more", left)
	}
	return text
}

// bestSoFar says what the readings have come to, if there are any.
func (p *progress) bestSoFar() string {
	switch {
	case p.now.Best == nil && p.now.Complete > 0 && len(p.file.Spec.Limits) > 0 && p.file.Spec.Workload() == "":
		return "none feasible yet"
	case p.now.Best == nil:
		return ""
	case len(p.file.Options.Objectives) > 1:
		return fmt.Sprint(p.now.Front, " on the front")
	default:
		return "best " + rounded(*p.now.Best, readableDigits)
	}
}

// explainFailure shows the command as it ran, once for each reason, and the first error output.
func (p *progress) explainFailure(trial lode.Trial, errorOutput string) {
	if line := p.ran[trial.Number]; trial.State == lode.Failed && line != "" && !p.said[trial.Reason] {
		p.said[trial.Reason] = true
		if p.out.notice("it ran as: " + line); len(p.file.Templates) > 0 {
			p.out.notice("to see its files: " + commandLine("output", p.file.Path, fmt.Sprint(trial.Number), "--write", "failed/"))
		}
	}
	delete(p.ran, trial.Number)
	if trial.State == lode.Failed && !p.shownOutput && strings.TrimSpace(errorOutput) != "" {
		p.shownOutput = true
		p.out.notice("its error output:")
		p.out.paragraph("    ", errorOutput)
	}
}

// Notice implements [schedule.Observer].
func (p *progress) Notice(text string) { p.above(func() { p.out.notice(text) }) }

// close takes the bar away for good.
func (p *progress) close() { p.above(func() { p.bar = nil }) }

// above lets write put lines where the bar is, and draws the bar again below them.
func (p *progress) above(write func()) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.bar != nil {
		_ = p.bar.Clear() // A terminal that is gone is no reason to end a run.
	}
	write()
	p.draw()
}

func (p *progress) draw() {
	if p.bar == nil {
		return
	}
	var parts []string
	if bestSoFar := p.bestSoFar(); bestSoFar != "" {
		parts = append(parts, bestSoFar)
	}
	finished := min(p.now.Done, p.budget)
	if finished > p.before {
		parts = append(parts, timeLeft(time.Since(p.began), finished-p.before, p.budget-finished)+" left")
	}
	p.bar.Describe(strings.Join(parts, ", "))
	_ = p.bar.Set(finished)
}

// timeLeft extrapolates from the mean time of the trials done, to the second or, from an hour up, the minute.
func timeLeft(elapsed time.Duration, done, toDo int) string {
	const longest = 1000 * time.Hour
	left := time.Duration(min(float64(elapsed)/float64(done)*float64(toDo), float64(longest)))
	if left >= time.Hour {
		return strings.TrimSuffix(left.Round(time.Minute).String(), "0s")
	}
	return left.Round(time.Second).String()
}
