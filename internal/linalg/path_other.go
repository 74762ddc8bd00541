//go:build !(amd64 || arm64) || purego

package linalg

func vectorPaths() []path { return nil }
