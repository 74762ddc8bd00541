//go:build !purego

package linalg

// vectorPaths need not ask the processor, as Go requires NEON on arm64.
func vectorPaths() []path { return []path{pathNEON} }
