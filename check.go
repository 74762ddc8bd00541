package lode

import (
	"strconv"

	"github.com/lode/lode/internal/spec"
)

// Check returns the [*InputError] that [New] would, without building an optimiser. It reads candidates only as far as
// the first that lies in the space. Each of the points must be one that could be suggested: it has a value for every
// active parameter and for no other name, within the bounds, on the steps and meeting the constraints on parameters.
func Check(space Space, options Options, points ...Params) error {
	s, err := spec.New(space, options)
	if err != nil {
		return err
	}
	for i, params := range points {
		if _, err := s.Locate(place{"points", strconv.Itoa(i)}, params); err != nil {
			return err
		}
	}
	return s.CheckCandidates()
}
