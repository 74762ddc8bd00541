package spec

import (
	"errors"
	"fmt"
	"strings"

	"github.com/lode/lode/internal/propose"
)

var (
	// ErrInvalid matches every error caused by bad input. Each is an [*InputError].
	ErrInvalid = errors.New("invalid input")
	// ErrExhausted means that a finite space has no untried point left.
	ErrExhausted = propose.ErrExhausted
	// ErrInfeasible means that no trial probably meets the measured constraints.
	ErrInfeasible = errors.New("no trial is probably feasible")
	// ErrNoResults means that no trial has a result to go by.
	ErrNoResults = errors.New("no complete trial")
	// ErrConflict matches the [*InputError] for a report that contradicts the outcome which its trial has already.
	ErrConflict = errors.New("the trial has another outcome")
	// ErrNoTrial matches the [*InputError] for a number that no trial has.
	ErrNoTrial = errors.New("no such trial")
)

// InputError names the place and the cause of bad input.
type InputError struct {
	// Path leads to the place, in the study file's keys, with list positions
	// counted from 0: {"parameters", "rate", "min"} or {"start", "0", "rate"}.
	Path   []string
	Reason string

	kind error // nil, or a further error that it matches
}

func (e *InputError) Error() string { return strings.Join(e.Path, ".") + ": " + e.Reason }

// Is makes the error match [ErrInvalid].
func (e *InputError) Is(target error) bool {
	return target == ErrInvalid || e.kind != nil && target == e.kind
}

// Place is the Path of an InputError in the making.
type Place []string

// In returns the place of keys within p.
func (p Place) In(keys ...string) Place { return append(p[:len(p):len(p)], keys...) }

// Errorf returns an [*InputError] at p.
func (p Place) Errorf(format string, args ...any) error {
	return &InputError{Path: p, Reason: fmt.Sprintf(format, args...)}
}

// KindErrorf is like Errorf for an error that also matches kind.
func (p Place) KindErrorf(kind error, format string, args ...any) error {
	return &InputError{Path: p, Reason: fmt.Sprintf(format, args...), kind: kind}
}
