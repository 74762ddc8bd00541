package lode

import "github.com/lode/lode/internal/spec"

var (
	// ErrInvalid matches every error caused by bad input. Each is an [*InputError].
	ErrInvalid = spec.ErrInvalid
	// ErrExhausted means that a finite space has no untried point left. It also matches the error, with other
	// words, which says that a bounded search found none under the constraints.
	ErrExhausted = spec.ErrExhausted
	// ErrInfeasible means that no trial probably meets the measured constraints.
	ErrInfeasible = spec.ErrInfeasible
	// ErrNoResults means that no trial has a result to go by.
	ErrNoResults = spec.ErrNoResults
	// ErrConflict matches the [*InputError] for a report that contradicts the outcome which its trial has already.
	ErrConflict = spec.ErrConflict
)

// InputError names the place and the cause of bad input. Its Path leads to the place in the study file's keys,
// such as {"parameters", "rate", "min"}, and its Reason says what is wrong. See [spec.InputError].
type InputError = spec.InputError

type place = spec.Place
