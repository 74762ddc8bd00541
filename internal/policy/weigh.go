package policy

import (
	"math"
	"slices"

	"github.com/lode/lode/internal/linalg"
	"github.com/lode/lode/internal/search"
)

// failureLevel is what a failed trial is worth: a result one deviation worse than the average.
const failureLevel = -1

// Weigh returns what a score is worth when a trial succeeds with a chance p, given as its logarithm.
// A gain or an amount of information is multiplied by p. A level falls towards that of a failure.
// A plain number has no known level for a failure, so it is multiplied by p, or divided if negative.
// A nil logChance stands for certainty.
func (k Kind) Weigh(score, logChance search.Score) search.Score {
	switch {
	case logChance == nil:
		return score
	case k.Logarithmic():
		return Sum(score, logChance)
	default:
		return func() search.Scorer { return &weighed{kind: k, score: score(), logChance: logChance()} }
	}
}

type weighed struct {
	kind             Kind
	score, logChance search.Scorer
	scratch          []float64
}

// weigh returns the weighed score and its derivatives in both arguments.
func (w *weighed) weigh(score, logChance float64) (value, byScore, byLogChance float64) {
	chance := math.Exp(logChance)
	switch {
	case w.kind == Level && score > failureLevel:
		gain := chance * (score - failureLevel)
		return failureLevel + gain, chance, gain
	case w.kind == Level:
		return score + logChance, 1, 1
	case score >= 0:
		return score * chance, chance, score * chance
	default:
		return score / chance, 1 / chance, -score / chance
	}
}

func (w *weighed) Block(scores []float64, points [][]float64) {
	w.scratch = slices.Grow(w.scratch[:0], len(points))[:len(points)]
	w.score.Block(scores, points)
	w.logChance.Block(w.scratch, points)
	for j, logChance := range w.scratch {
		scores[j], _, _ = w.weigh(scores[j], logChance)
	}
}

func (w *weighed) At(x, gradient []float64) float64 {
	var slope []float64
	if gradient != nil {
		w.scratch = slices.Grow(w.scratch[:0], len(x))[:len(x)]
		slope = w.scratch
	}
	value, byScore, byLogChance := w.weigh(w.score.At(x, gradient), w.logChance.At(x, slope))
	if gradient != nil {
		linalg.Scale(gradient, byScore, gradient)
		linalg.Axpy(gradient, byLogChance, slope)
	}
	return value
}
