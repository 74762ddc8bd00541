// Package spec holds what a study asks: its parameters, objectives, constraints and options.
//
// Package lode gives these types their public names, so every exported field and method of
// a type that it names is public, and is documented here for its users.
package spec
