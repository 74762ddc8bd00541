// Package lode finds the best settings of anything that is expensive to try, by Bayesian
// optimisation with Gaussian processes.
//
// [Minimize] tunes a Go function. An [Optimizer] lets the caller run the trials: ask for
// points, evaluate them in any way and order, and tell the results.
//
// The package does no I/O and reads no clock or global random generator.
package lode
