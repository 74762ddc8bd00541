package policy

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/lode/lode/internal/linalg"
)

// below integrates f(z, density) over a standard normal that is cut off above γ.
func below(gamma float64, f func(z, density float64) float64) float64 {
	return quad.Fixed(func(z float64) float64 {
		density := distuv.UnitNormal.Prob(z) / distuv.UnitNormal.CDF(gamma)
		return density * f(z, density)
	}, min(gamma, 0)-9, gamma, 80, nil, 0)
}

func entropyLost(gamma, _ float64) float64 {
	return distuv.UnitNormal.Entropy() + below(gamma, func(_, density float64) float64 { return math.Log(density) })
}

func varianceLost(gamma, rho float64) float64 {
	mean := below(gamma, func(z, _ float64) float64 { return z })
	return -math.Log(rho*below(gamma, func(z, _ float64) float64 { return (z - mean) * (z - mean) })+1-rho) / 2
}

func TestTruncationsAgainstQuadrature(t *testing.T) {
	for _, gamma := range []float64{-12, -4.5, -1, 0, 0.7, 3, 6.2} {
		entropy, _, _ := truncationEntropy(gamma, 1)
		near(t, "the log of the entropy lost", entropy, math.Log(entropyLost(gamma, 1)), 1e-5)
		for _, rho := range []float64{0.2, 1} {
			variance, _, _ := truncationVariance(gamma, rho)
			near(t, "the log of the information", variance, math.Log(varianceLost(gamma, rho)), 1e-5)
		}
	}
	half, _, _ := truncationEntropy(0, 1)
	near(t, "the entropy lost at the mean", math.Exp(half), math.Ln2, 1e-15)
}

func TestTruncationsAreSmoothIntoTheTails(t *testing.T) {
	for _, gained := range []information{truncationEntropy, truncationVariance} {
		for _, gamma := range []float64{-300, -4, 0, 6, 7.6, 50, 1000} { // most are where a formula hands over
			_, got, _ := gained(gamma, 0.9)
			want := fd.Derivative(func(gamma float64) float64 {
				log, _, _ := gained(gamma, 0.9)
				return log
			}, gamma, &fd.Settings{Formula: fd.Central, Step: 1e-3})
			near(t, "the derivative", got, want, 1e-4*math.Abs(want)+1e-9)
		}
	}
}

// The policy draws a few values of f*, so it is averaged over seeds.
func TestValuePoliciesAgainstBruteForce(t *testing.T) {
	const seeds, draws = 12, 500
	for _, c := range []struct {
		policy    Policy
		deviation float64
		lost      func(gamma, rho float64) float64
	}{{MES(), 0, entropyLost}, {OPES(), 0.4, varianceLost}} {
		b := onLine(t, c.deviation, 0)
		d, got, want := denseAt(b, slices.Concat(probes, grid(101))...), make([]float64, len(probes)), make([]float64, len(probes))
		d.draws(t, draws, func(f []float64) {
			for j := range probes {
				variance := d.covariance.At(len(b.Y)+j, len(b.Y)+j)
				want[j] += c.lost((slices.Max(f)-d.mean[len(b.Y)+j])/math.Sqrt(variance), variance/(variance+c.deviation*c.deviation)) / draws
			}
		})
		for range seeds {
			scorer := scorerOf(t, c.policy, b)
			for j, x := range probes {
				got[j] += math.Exp(scorer.At(x, nil)) / seeds
			}
		}
		for j := range probes {
			near(t, c.policy.Name, got[j], want[j], 0.15*want[j])
		}
	}
}

func TestOneConstraintIsExact(t *testing.T) {
	v := linalg.NewMatrix(1, 1)
	v.Set(0, 0, 4)
	w, q := givenPositive([]float64{-1}, v)
	mean := below(-0.5, func(z, _ float64) float64 { return -1 - 2*z })
	near(t, "the mean", -1+4*q[0], mean, 1e-8)
	near(t, "the variance", 4-16*w.At(0, 0), below(-0.5, func(z, _ float64) float64 { return (1 + 2*z + mean) * (1 + 2*z + mean) }), 1e-8)
}

func TestPESAgainstRejectionSampling(t *testing.T) {
	for _, deviation := range []float64{0, 0.4} {
		for _, optimum := range [][]float64{{0.21}, {0.66}} {
			b, kept := onLine(t, deviation, 0), make([][]float64, len(probes))
			d, star := denseAt(b, append([][]float64{optimum}, probes...)...), len(b.Y)
			d.draws(t, 150_000, func(f []float64) {
				for j, value := range f[star+1:] {
					if f[star] >= max(slices.Max(f[:star]), value) {
						kept[j] = append(kept[j], value)
					}
				}
			})
			scorer, noise := aboutLocation(b.Posterior, [][]float64{optimum}, b.X.List)(), deviation*deviation
			for j, x := range probes {
				want := math.Log((d.covariance.At(star+1+j, star+1+j)+noise)/(stat.Variance(kept[j], nil)+noise)) / 2
				share := 0.15
				if math.Abs(x[0]-optimum[0]) < 0.05 { // there the last constraint all but repeats another, and counts twice
					share = 0.8
				}
				near(t, "the information", math.Exp(scorer.At(x, nil)), want, 0.01+share*want)
			}
		}
	}
}
