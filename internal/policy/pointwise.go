package policy

import (
	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/search"
	"github.com/lode/lode/internal/space"
)

// pointwise is a Scorer that gains nothing from blocks.
type pointwise func(x, gradient []float64) float64

func (p pointwise) score() search.Scorer { return p }

func (p pointwise) At(x, gradient []float64) float64 { return p(x, gradient) }

func (p pointwise) Block(scores []float64, points [][]float64) {
	for j, x := range points {
		scores[j] = p(x, nil)
	}
}

func pathScore(path *gp.Path) search.Score {
	return func() search.Scorer {
		var scratch gp.PathScratch
		return pointwise(func(x, gradient []float64) float64 { return path.At(x, gradient, &scratch) })
	}
}

// tableScore scores the given points alone. Of a point that is given twice it keeps the higher value.
func tableScore(points [][]float64, values []float64) search.Score {
	table := make(map[string]float64, len(points))
	for i, x := range points {
		key := space.Key(x)
		if before, given := table[key]; !given || values[i] > before {
			table[key] = values[i]
		}
	}
	return pointwise(func(x, _ []float64) float64 { return table[space.Key(x)] }).score
}

// screened is a Scorer whose values are costly, with a cheap one's estimates for Block.
type screened struct {
	search.Scorer
	at func(x, gradient []float64) float64
}

func (s screened) At(x, gradient []float64) float64 { return s.at(x, gradient) }
