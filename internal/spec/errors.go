package spec

import (
	"errors"
	"fmt"
	"strings"
)

var (
	// ErrInvalid matches every error caused by bad input. Each is an [*InputError].
	ErrInvalid = errors.New("invalid input")
	// ErrExhausted means that a finite space has no untried point left.
	ErrExhausted = errors.New("space exhausted")
	// ErrInfeasible means that no trial probably meets the measured constraints.
	ErrInfeasible = errors.New("no trial is probably feasible")
	// ErrNoResults means that no trial has a result to go by.
	ErrNoResults = errors.New("no complete trial")
)

// InputError names the place and the cause of bad input.
type InputError struct {
	// Path leads to the place, in the study file's keys, with list positions
	// counted from 0: {"parameters", "rate", "min"} or {"start", "0", "rate"}.
	Path   []string
	Reason string
}

func (e *InputError) Error() string { return strings.Join(e.Path, ".") + ": " + e.Reason }

// Is makes the error match [ErrInvalid].
func (e *InputError) Is(target error) bool { return target == ErrInvalid }

// Place is the Path of an InputError in the making.
type Place []string

// In returns the place of keys within p.
func (p Place) In(keys ...string) Place { return append(p[:len(p):len(p)], keys...) }

// Errorf returns an [*InputError] at p.
func (p Place) Errorf(format string, args ...any) error {
	return &InputError{Path: p, Reason: fmt.Sprintf(format, args...)}
}
