package cli

import (
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/study"
)

// progress shows a run on standard error: a bar on a terminal, and otherwise a line a trial.
// Failures and notices get their lines either way. It is safe for concurrent use.
type progress struct {
	out       *console
	space     lode.Space
	objective string
	budget    int

	mutex       sync.Mutex
	bar         *progressbar.ProgressBar // nil off a terminal, and once closed
	now         study.Progress
	began       time.Time // zero until the first call of Advanced
	before      int       // the trials that had finished by then
	shownOutput bool
}

// Advanced implements [study.Observer].
func (p *progress) Advanced(now study.Progress) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.now = now
	if p.began.IsZero() {
		p.began, p.before = time.Now(), now.Finished()
		if p.before > 0 {
			p.out.notice(fmt.Sprintf("resuming with %s finished, of a budget of %d", counted(p.before, "trial"), p.budget))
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

// Finished implements [study.Observer].
func (p *progress) Finished(trial lode.Trial, errorOutput string) {
	p.above(func() {
		if trial.State == lode.Complete && p.bar != nil {
			return
		}
		line := fmt.Sprintf("[%d/%d] trial %d: %s with %s",
			p.now.Finished(), p.budget, trial.Number, describeOutcome(trial, p.objective), describePoint(p.space, trial.Params))
		if p.now.Best != nil {
			line += "; best " + rounded(*p.now.Best, readableDigits)
		}
		p.out.notice(line)
		if trial.State == lode.Failed && !p.shownOutput && strings.TrimSpace(errorOutput) != "" {
			p.shownOutput = true
			p.out.notice("its error output:")
			p.out.paragraph("    ", errorOutput)
		}
	})
}

// Notice implements [study.Observer].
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
	if p.now.Best != nil {
		parts = append(parts, "best "+rounded(*p.now.Best, readableDigits))
	}
	finished := min(p.now.Finished(), p.budget)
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
