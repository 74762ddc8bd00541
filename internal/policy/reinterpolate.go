package policy

import (
	"context"
	"math"
	"slices"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/linalg"
	"github.com/lode/lode/internal/normal"
	"github.com/lode/lode/internal/search"
	"github.com/lode/lode/internal/sobol"
)

// Reinterpolated is the expected improvement on μ* under a process that takes the posterior means at the
// observed points for exact results (Forrester 2006). Its mean is still μ, and it is 0 at those points.
func Reinterpolated() Policy {
	return Policy{Name: "ei-reinterpolated", Kind: LogGain, Serves: MeasuredConstraints | Cost, Build: func(_ context.Context, b Belief) (search.Score, error) {
		exact, err := b.reinterpolated()
		if err != nil {
			return nil, err
		}
		best, _ := b.bestMean()
		return improvementOn(best).score(exact), nil
	}}
}

func (b Belief) reinterpolated() (*gp.Posterior, error) {
	means := make([]float64, len(b.Y))
	for i := range means {
		means[i] = b.Fitted(i)
	}
	return b.Condition(b.X, means, make([]float64, len(means)))
}

// Marginalized is E(f(x) - max f(X))₊ (Letham 2019). Given the true values F at the observed points that
// is a noiseless improvement on max F, and it is averaged over quasi-random draws of F.
func Marginalized() Policy {
	return Policy{Name: "ei-marginalized", Kind: LogGain, Serves: MeasuredConstraints | Cost, Build: func(_ context.Context, b Belief) (search.Score, error) {
		exact, err := b.reinterpolated()
		if err != nil {
			return nil, err
		}
		errs, err := b.errorsAtData(b.share(256, 32))
		if err != nil {
			return nil, err
		}
		thresholds := slices.Repeat([]float64{math.Inf(-1)}, errs.Rows)
		for j := range thresholds {
			for _, i := range b.Visited {
				thresholds[j] = max(thresholds[j], exact.Y[i]+errs.At(j, i))
			}
			exact.Solve(errs.Row(j)) // the cross-covariance is then how far this draw moves the mean
		}
		return acquisitionScore(exact, gp.CrossCovariances{Weights: errs}, func() acquisition { return meanImprovement(thresholds) }), nil
	}}
}

// errorsAtData returns, in each row, a draw of f(X) - μ(X). Its covariance is N - N A⁻¹N.
func (b Belief) errorsAtData(count int) (linalg.Matrix, error) {
	n := len(b.Y)
	covariance := b.L.Clone()
	linalg.Inverse(covariance)
	for i := range n {
		row := covariance.Row(i)
		for j := range i + 1 {
			row[j] *= -b.N[i] * b.N[j]
		}
		row[i] += b.N[i]
	}
	root, err := gp.Root(covariance, 1e-9*slices.Min(b.N))
	if err != nil {
		return linalg.Matrix{}, err
	}
	draws, z, sequence := linalg.NewMatrix(count, n), make([]float64, n), sobol.New(n, b.Rand)
	for j := range count {
		sequence.Point(z, j)
		for i, u := range z {
			z[i] = normal.Quantile(u)
		}
		linalg.MulVec(draws.Row(j), root, z)
	}
	return draws, nil
}

// meanImprovement is the acquisition for the mean improvement on each threshold, when the mean is moved by that cross-covariance.
func meanImprovement(thresholds []float64) acquisition {
	const negligible = 60 // a term whose z² is this much larger adds under 1e-13 of the largest
	terms := make([]float64, len(thresholds))
	byMean, byVariance := make([]float64, len(thresholds)), make([]float64, len(thresholds))
	return func(at, by *gp.Marginal) float64 {
		nearest := math.Inf(-1)
		for j, threshold := range thresholds {
			nearest = max(nearest, min(at.Mean+at.Cross[j]-threshold, 0))
		}
		least := -math.Sqrt(nearest*nearest + negligible*at.Variance)
		for j, threshold := range thresholds {
			if lead := at.Mean + at.Cross[j] - threshold; lead >= least {
				terms[j], byMean[j], byVariance[j] = logImprovement(lead, at.Variance)
			} else {
				terms[j] = math.Inf(-1)
			}
		}
		total := logMean(terms)
		if by != nil {
			linalg.AddProducts(by.Cross, terms, byMean)
			by.Mean, by.Variance = linalg.Dot(terms, byMean), linalg.Dot(terms, byVariance)
		}
		return total
	}
}
