package policy

import (
	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/search"
)

// rule is a score that depends on a point only through the belief there. Unless by is nil, it
// also adds its derivatives with respect to that belief to by, which starts at zero.
type rule func(at, by *gp.Local) float64

// ruleScore returns the score of a rule. Each goroutine calls newRule, so a rule may hold working memory.
func ruleScore(post *gp.Posterior, anchors gp.Anchors, newRule func() rule) search.Score {
	return func() search.Scorer {
		return &ruleScorer{post.Probe(anchors), newRule(), gp.Local{Anchors: make([]float64, anchors.Weights.Rows)}}
	}
}

type ruleScorer struct {
	probe *gp.Probe
	rule  rule
	by    gp.Local
}

func (s *ruleScorer) Block(scores []float64, points [][]float64) {
	s.probe.Block(points, func(j int, at *gp.Local) { scores[j] = s.rule(at, nil) })
}

func (s *ruleScorer) At(x, gradient []float64) float64 {
	at := s.probe.At(x)
	if gradient == nil {
		return s.rule(at, nil)
	}
	clear(s.by.Anchors)
	s.by = gp.Local{Anchors: s.by.Anchors}
	score := s.rule(at, &s.by)
	clear(gradient)
	s.probe.AddGradient(gradient, &s.by)
	return score
}

// score is ruleScore for a rule that needs neither anchors nor working memory.
func (r rule) score(post *gp.Posterior) search.Score {
	return ruleScore(post, gp.Anchors{}, func() rule { return r })
}
