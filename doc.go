// Package lode finds the best settings of anything that is expensive to try, by Bayesian
// optimisation with Gaussian processes.
//
// [Minimize] tunes a Go function. An [Optimizer] lets the caller run the trials: ask for
// points, evaluate them in any way and order, and tell the results.
//
// Types that are written as aliases have their fields and methods documented in full where they
// are defined, as in: go doc github.com/lode/lode/internal/spec.Options
//
// The package does no I/O and reads no clock or global random generator.
package lode
