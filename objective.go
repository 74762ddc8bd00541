package lode

import "github.com/lode/lode/internal/spec"

// Objective is a result, by its Name, to minimise or with Maximize to maximise. Match is instead a value to come
// close to. Reference, with several objectives, is the worst value still of interest. See [spec.Objective] for each field.
type Objective = spec.Objective
