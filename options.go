package lode

import "github.com/lode/lode/internal/spec"

// Options configures a search. The zero value minimises a result named "value".
//
//	Objectives     the results to optimise
//	Constraints    expressions on parameters, such as "a + b <= 10", or limits on results, such as "memory <= 12"
//	Where          further constraints, which narrow a search without defining it
//	Given          today's values of the parameters whose Role is "context"
//	Average        how results on the workloads make one
//	Derived        results that formulas give
//	Bounds         what results can physically be
//	Cost           a result to economise on
//	Prune          the step of learning curves, such as "epoch", for [Optimizer.Report]
//	Budget         the number of trials in all
//	Seed           with the trials so far, decides every suggestion
//	Start          points to try first
//	Candidates     the only points that may be suggested
//	Initial        the size of the first, space-filling design
//	Replicates     lets a point be suggested again
//	Policy, Model  where to look next, and the Gaussian process
//	Cores          the most cores that a suggestion takes
//
// See [spec.Options] for each field.
type Options = spec.Options

// Objective is a result, by its Name, to minimise or with Maximize to maximise. Match is instead a value to come
// close to. Reference, with several objectives, is the worst value still of interest. See [spec.Objective] for each field.
type Objective = spec.Objective

// Bounds hold the Min and the Max that a result can physically be, or nil for either. See [spec.Bounds].
type Bounds = spec.Bounds

// Policy decides where to look next. The zero value is expected improvement.
//
//	Name                              such as "ei", "ucb", "thompson" or "random"
//	Margin, Kappa, Method             the options of pi, ucb and thompson
//	Constant, Epsilon                 those of lipschitz
//	Search                            how the score is maximised
//	ScoreFunc, UtilityFunc            your own policy, as a function of a Belief
//
// See [spec.Policy] for each field, and every name.
type Policy = spec.Policy

// Belief is what a model believes of the objective, as your own [Policy] sees it. Its methods give an [Estimate]:
// At for any point, Visited for each visited point, and Best for the best of those. See [spec.Belief].
type Belief = spec.Belief

// Model configures the Gaussian process. Whatever is not pinned here is fitted again after each result.
//
//	Kernel, Warp, Hyperparameters     which kernel; whether results may be transformed; whether to fit or sample
//	VaryingNoise, Modulated           noise that depends on the point; a hidden input for fine detail
//	Mean, Signal, Noise               pinned values, in the objective's units
//	Lengthscales                      pinned values, by parameter
//	MeanRange, SignalRange,
//	NoiseRange, LengthscaleRanges     a Range for what is not pinned
//	KernelFunc, MeanFunc, NoiseFunc   your own functions
//
// See [spec.Model] for each field.
type Model = spec.Model

// Range says that a hyperparameter lies from Min to Max. LogDensity, unless nil, is its prior there. See [spec.Range].
type Range = spec.Range
