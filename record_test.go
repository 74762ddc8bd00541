package lode_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/lode/lode"
)

func TestCancelFreesAPointAndAConflictIsTyped(t *testing.T) {
	o, err := lode.New(lode.Space{lode.Categories("k", "only")}, lode.Options{})
	if err != nil {
		t.Fatal(err)
	}
	first, _ := o.Ask(t.Context())
	if err := errors.Join(o.Cancel(first.Number), o.Cancel(first.Number)); err != nil {
		t.Fatal(err)
	}
	if again, err := o.Ask(t.Context()); err != nil || again.Number != 1 || again.Role != "search" {
		t.Errorf("got %+v: %v", again, err)
	}
	err = o.Tell(first.Number, 1)
	if _, isInput := errors.AsType[*lode.InputError](err); !isInput || !errors.Is(err, lode.ErrConflict) || !errors.Is(err, lode.ErrInvalid) || errors.Is(o.Tell(7, 1), lode.ErrConflict) {
		t.Errorf("got %v", err)
	}
}

func TestRestoreKeepsNumbersAndReplaces(t *testing.T) {
	o, err := lode.New(lode.Space{lode.Real("x", 0, 1)}, lode.Options{Model: lode.Model{Noise: new(0.0)}})
	if err != nil {
		t.Fatal(err)
	}
	at := func(number int, x, value float64) lode.Trial {
		return lode.Trial{Number: number, Params: lode.Params{"x": lode.Number(x)}, Results: lode.Results{"value": value}}
	}
	fresh := at(14, 0.9, -5)
	fresh.Role = "confirm-winner"
	wantBest := func(want int, trials ...lode.Trial) {
		t.Helper()
		if err := o.Restore(trials...); err != nil {
			t.Fatal(err)
		}
		if best, err := o.Best(t.Context()); err != nil || best.Number != want {
			t.Errorf("got %+v, want trial %d: %v", best, want, err)
		}
	}
	wantBest(13, at(3, 0.1, 2), at(13, 0.5, 1), fresh)
	wantBest(3, at(3, 0.2, 0))
	if next, err := o.Ask(t.Context()); err != nil || next.Number != 15 || len(o.Trials()) != 4 {
		t.Errorf("got %+v: %v", next, err)
	}
}

func TestTextAndAResultFarShortOfTheUsualStep(t *testing.T) {
	o, err := lode.New(lode.Space{lode.Real("x", 0, 1)}, lode.Options{Prune: "epoch"})
	if err != nil {
		t.Fatal(err)
	}
	_, err = o.AskBatch(t.Context(), 2)
	err = errors.Join(err, o.TellText(0, "path", "early.pt"), o.TellText(0, "path", "last.pt"),
		o.TellResults(0, lode.Results{"value": 1, "epoch": 10}), o.TellResults(1, lode.Results{"value": 2, "epoch": 1}), o.TellText(1, "path", "1.pt"))
	trials := o.Trials()
	if err != nil || trials[0].Text["path"] != "last.pt" || trials[0].Note != "" || trials[1].Text["path"] != "1.pt" || !strings.Contains(trials[1].Note, "at epoch 1") {
		t.Errorf("got %+v: %v", trials, err)
	}
	if err := o.TellText(0, "path", "other.pt"); !errors.Is(err, lode.ErrConflict) {
		t.Errorf("got %v", err)
	}
}
