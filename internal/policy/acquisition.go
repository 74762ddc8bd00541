package policy

import (
	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/search"
)

// acquisition is a score that depends on a point only through the belief there. Unless by is nil, it
// also adds its derivatives with respect to that belief to by, which starts at zero.
type acquisition func(at, by *gp.Marginal) float64

// acquisitionScore returns the score of an acquisition. Each goroutine calls newAcquisition, so an acquisition may hold working memory.
func acquisitionScore(post *gp.Posterior, cross gp.CrossCovariances, newAcquisition func() acquisition) search.Score {
	return func() search.Scorer {
		return &acquisitionScorer{post.Probe(cross), newAcquisition(), gp.Marginal{Cross: make([]float64, cross.Weights.Rows)}}
	}
}

type acquisitionScorer struct {
	probe       *gp.Probe
	acquisition acquisition
	by          gp.Marginal
}

func (s *acquisitionScorer) Block(scores []float64, points [][]float64) {
	s.probe.Block(points, func(j int, at *gp.Marginal) { scores[j] = s.acquisition(at, nil) })
}

func (s *acquisitionScorer) At(x, gradient []float64) float64 {
	at := s.probe.At(x)
	if gradient == nil {
		return s.acquisition(at, nil)
	}
	clear(s.by.Cross)
	s.by = gp.Marginal{Cross: s.by.Cross}
	score := s.acquisition(at, &s.by)
	clear(gradient)
	s.probe.AddGradient(gradient, &s.by)
	return score
}

// score is acquisitionScore for an acquisition that needs neither cross-covariances nor working memory.
func (r acquisition) score(post *gp.Posterior) search.Score {
	return acquisitionScore(post, gp.CrossCovariances{}, func() acquisition { return r })
}
