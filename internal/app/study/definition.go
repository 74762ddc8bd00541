package study

import "github.com/lode/lode/internal/app/studyfile"

// DefinitionOf returns what a study file defines. It has no Command, as only a run has one.
func DefinitionOf(file studyfile.Study) Definition {
	return Definition{
		Name: file.Name, Space: file.Space, Options: file.Options, Seed: file.Seed, Was: file.Was, Past: file.Past, Source: file.Source,
		Baseline: file.Baseline, Numeric: file.Measures.Others,
	}
}
