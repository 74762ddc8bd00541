// Package linalg is the dense linear algebra under the Gaussian process.
//
// Every function runs on one core, gives the same result each time, may be called from several
// goroutines at once and, once warm, allocates nothing. Results differ between paths by rounding.
// An operand that is too short causes a panic.
//
// Each kernel has four versions: AVX-512, AVX2 and NEON, which the program in asm generates, and a
// twin in Go, whose comment is the contract of all four. Kernels trust the sizes that they are given.
package linalg

//go:generate go run -C asm .

// A path is a set of kernels.
type path int

const (
	pathGo path = iota
	pathAVX2
	pathAVX512
	pathNEON
)

// paths are those that the processor has, the fastest last.
var paths = append([]path{pathGo}, vectorPaths()...)

var active = bestPath()

func bestPath() path { return paths[len(paths)-1] }

// Path names the kernels in use: "avx512", "avx2", "neon" or "go".
func Path() string { return [...]string{"go", "avx2", "avx512", "neon"}[active] }

// tileRows is the height of a full tile, and a multiple of the number of lanes in a vector.
func tileRows() int {
	if active == pathAVX512 {
		return 8
	}
	return 4
}

// panelWidth is the width of a full tile.
func panelWidth() int { return 3 * tileRows() }
