package policy

import (
	"math"
	"slices"

	"github.com/lode/lode/internal/linalg"
	"github.com/lode/lode/internal/search"
)

// Average returns the weighted mean of scores. For logarithms it is the logarithm of the mean.
func (k Kind) Average(scores []search.Score, weights []float64) search.Score {
	return combine(scores, weights, k.Logarithmic())
}

// Logarithmic reports whether the score is the logarithm of something that is 0 where there is nothing to gain.
func (k Kind) Logarithmic() bool { return k == LogGain || k == LogPlain }

// Sum adds scores, which for logarithms multiplies what they stand for.
func Sum(scores ...search.Score) search.Score {
	return combine(scores, slices.Repeat([]float64{1}, len(scores)), false)
}

func combine(scores []search.Score, weights []float64, logs bool) search.Score {
	if len(scores) == 1 {
		return scores[0]
	}
	return func() search.Scorer {
		c := &combined{weights: weights, logs: logs}
		for _, score := range scores {
			c.parts = append(c.parts, score())
		}
		return c
	}
}

type combined struct {
	parts   []search.Scorer
	weights []float64
	logs    bool
	scratch []float64
}

func (c *combined) zero() float64 {
	if c.logs {
		return math.Inf(-1)
	}
	return 0
}

func (c *combined) add(total, weight, score float64) float64 {
	if c.logs {
		return logAdd(total, math.Log(weight)+score)
	}
	return total + weight*score
}

func (c *combined) Block(scores []float64, points [][]float64) {
	c.scratch = slices.Grow(c.scratch[:0], len(points))[:len(points)]
	for j := range scores {
		scores[j] = c.zero()
	}
	for i, part := range c.parts {
		part.Block(c.scratch, points)
		for j, score := range c.scratch {
			scores[j] = c.add(scores[j], c.weights[i], score)
		}
	}
}

func (c *combined) At(x, gradient []float64) float64 {
	var slope []float64
	if gradient != nil {
		c.scratch = slices.Grow(c.scratch[:0], len(x))[:len(x)]
		slope = c.scratch
		clear(gradient)
	}
	total := c.zero()
	for i, part := range c.parts {
		before, weight := total, c.weights[i]
		score := part.At(x, slope)
		if total = c.add(total, weight, score); gradient == nil || math.IsInf(score, -1) {
			continue
		}
		if c.logs {
			linalg.Scale(gradient, math.Exp(before-total), gradient)
			weight *= math.Exp(score - total)
		}
		linalg.Axpy(gradient, weight, slope)
	}
	return total
}
