package cli

import (
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/lode/lode"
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

	mutex       sync.Mutex
	bar         *progressbar.ProgressBar // nil off a terminal, and once closed
	now         ledger.Progress
	began       time.Time // zero until the first call of Advanced
	before      int       // how much of the budget had finished by then
	shownOutput bool
	confirming  bool
}

// Advanced implements [schedule.Observer].
func (p *progress) Advanced(now ledger.Progress) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.now = now
	if p.began.IsZero() {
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
		line := fmt.Sprintf("trial %d: %s with %s", trial.Number, p.describe(trial), describePoint(p.file.Space, trial.Params))
		if !p.alone {
			line = fmt.Sprintf("[%d/%d] %s", p.now.Done, p.budget, line)
		}
		if bestSoFar := p.bestSoFar(); bestSoFar != "" {
			line += "; " + bestSoFar
		}
		p.out.notice(line)
		p.showFirstErrorOutput(trial, errorOutput)
	})
}

// Confirmed implements [schedule.Observer].
func (p *progress) Confirmed(trial lode.Trial, errorOutput string) {
	p.close()
	p.above(func() {
		if !p.confirming {
			p.confirming = true
			p.out.notice(fmt.Sprintf("confirming the gain, by %s of fresh runs", counted(p.file.Confirm, "pair")) + onEach(p.file))
		}
		role := "best settings"
		if trial.Role == ledger.ConfirmBaseline {
			role = "baseline"
		}
		p.out.notice(fmt.Sprintf("[confirm] trial %d: %s with the %s", trial.Number, p.describe(trial), role) + onWorkload(p.file, trial))
		p.showFirstErrorOutput(trial, errorOutput)
	})
}

func (p *progress) describe(trial lode.Trial) string {
	text := describeOutcome(trial, resultNames(p.file))
	if broken := p.broken(trial); trial.State == lode.Complete && len(broken) > 0 {
		text += " (breaks " + strings.Join(broken, ", ") + ")"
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

func (p *progress) showFirstErrorOutput(trial lode.Trial, errorOutput string) {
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
