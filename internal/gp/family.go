package gp

import "github.com/lode/lode/internal/linalg"

// Named lists the kernels that a study may ask for by name.
func Named() []Family {
	return []Family{Matern52.Family(), Matern32.Family(), Matern12.Family(), RBF.Family(), WienerFamily()}
}

// DefaultFamilies returns the kernels to weigh when nothing is known of the objective.
func DefaultFamilies() []Family {
	return []Family{Matern52.Family(), RBF.Family(), AdditiveFamily(Matern52)}
}

// Family is a kernel but for its hyperparameters θ.
type Family struct {
	Name string
	// Spectrum says that [Posterior.Pathwise] and [Posterior.Spectral] can draw from it, and Bridges that [Posterior.Bridges] can.
	Spectrum, Bridges bool
	// Refusal, unless nil, says why the kernel cannot serve these parameters, or returns "".
	Refusal func(names []string, categorical []bool) string

	// gram returns the Gram matrix of the task's observations, and the priors of θ. That starts with
	// the log signal and goes on with the log length scales, if there are any.
	gram func(t *task) (gram, []thetaPrior)
	// modulated is gram with a latent input. It is nil if the kernel has no distance to add that to.
	modulated func(t *task) (gram, []thetaPrior)
	// cost is the log evidence by which it must beat the plainest kernel, for its extra hyperparameters.
	cost float64
	// wasted, unless nil, reports whether fitting it as a rival would not repay the time.
	wasted func(t *task) bool
}

// Modulates reports whether the kernel can take a latent input.
func (f Family) Modulates() bool { return f.modulated != nil }

// gram is k(X, X) as a function of θ. It holds working memory.
type gram interface {
	kernel(theta []float64) Kernel
	// fill writes the lower triangle of k(X, X).
	fill(k linalg.Matrix, theta []float64, x *Points)
	// contract writes ½ tr(W ∂K/∂θ) at the last fill's θ, from the lower triangle of symmetric W.
	contract(gradient []float64, w linalg.Matrix, x *Points)
}
