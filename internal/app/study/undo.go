package study

import (
	"context"
	"encoding/json"
	"hash/crc32"
	"maps"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/ledger"
	"github.com/lode/lode/internal/spec"
)

// Undo takes back a change to one trial. Whoever made the change keeps it.
type Undo struct {
	Number int `json:"number"`
	// Left is a checksum of the outcome that the change left, and Before the outcome that it found.
	Left   uint32         `json:"left"`
	Before ledger.Outcome `json:"before"`
}

// UndoOf returns what gives a trial an earlier outcome back. One that did not exist before is to be canceled, as no trial is ever deleted.
func (s *Study) UndoOf(after lode.Trial, before ledger.Outcome) Undo {
	if before.State == lode.Running { // Its lease has gone.
		before.State = lode.Pending
	}
	return Undo{after.Number, s.checksum(after), before}
}

func (s *Study) checksum(trial lode.Trial) uint32 {
	text, _ := json.Marshal(ledger.OutcomeOf(s.history.Rules.View(trial))) // Stored results are finite.
	return crc32.ChecksumIEEE(text)
}

// Undo takes changes back, all or none. It may be repeated. A trial that has changed otherwise since is a [lode.ErrConflict].
func (s *Study) Undo(ctx context.Context, undos []Undo) error {
	numbers, byNumber := make([]int, len(undos)), map[int]Undo{}
	for i, undo := range undos {
		numbers[i], byNumber[undo.Number] = undo.Number, undo
	}
	return s.Store.Revert(ctx, s.ID, func(trial lode.Trial) (lode.Trial, bool, error) {
		trial = s.history.inTodaysNames(trial)
		undo := byNumber[trial.Number]
		restored := undo.Before.Onto(trial)
		if restored.State == "" || restored.State == lode.Running {
			return trial, false, ledger.At(trial.Number).Errorf("cannot go back to the state %q", restored.State)
		}
		switch s.checksum(trial) {
		case s.checksum(restored):
			return trial, false, nil
		case undo.Left:
			_, err := s.history.Rules.Admit(ledger.Clone(restored))
			return restored, true, err
		default:
			return trial, false, ledger.At(trial.Number).KindErrorf(spec.ErrConflict, "has changed since")
		}
	}, numbers...)
}

// Mend is [Study.Tell] for a form: a correction may also clear results, and the change can be taken back.
func (s *Study) Mend(ctx context.Context, report ledger.Report, cleared []string) (Told, Undo, error) {
	var before ledger.Outcome
	told, err := s.tell(ctx, report, func(trial lode.Trial, report ledger.Report) (lode.Trial, bool, error) {
		before = ledger.OutcomeOf(trial)
		if !report.Correct {
			told, changed, err := s.history.Rules.Tell(trial, report)
			if !changed { // The answer to the first telling was lost.
				before = ledger.Outcome{State: lode.Pending, Text: maps.Clone(trial.Text), Step: trial.Step, Curves: trial.Curves}
				maps.DeleteFunc(before.Text, func(name, _ string) bool { _, reported := report.Text[name]; return reported })
			}
			return told, changed, err
		}
		bare := trial
		bare.Results, bare.Text = maps.Clone(trial.Results), maps.Clone(trial.Text)
		for _, name := range cleared {
			delete(bare.Results, name)
			delete(bare.Text, name)
		}
		told, changed, err := s.history.Rules.Tell(bare, report)
		return told, changed || s.checksum(bare) != s.checksum(trial), err
	})
	return told, s.UndoOf(told.Trial, before), err
}
