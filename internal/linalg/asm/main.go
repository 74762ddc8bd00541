// Command asm writes the kernels of package linalg into the parent directory: one assembly file
// for each instruction set, and the Go functions that choose among them.
package main

import (
	"log"
	"os"
)

const generatorName = "go generate ./internal/linalg"

// A kernel has a twin, nameGo, in package linalg, whose comment is the contract of both.
type kernel struct {
	name, params, result string
	avx                  func(*generator)
	neon                 func(*neon)
}

const (
	blockParams  = "dst []float64, dstStride int, src []float64, srcStride, rows, cols int"
	mulVecParams = "dst, x, a []float64, stride int, alpha float64"
)

var kernels = []kernel{
	{"multiplyTile", "t *tile", "", (*generator).multiplyTile, (*neon).multiplyTile},
	{"solveTile", "t *tile", "", (*generator).solveTile, (*neon).solveTile},
	{"factorTile", "t *tile", "", (*generator).factorTile, (*neon).factorTile},
	{"copyBlock", blockParams, "", (*generator).copyBlock, (*neon).copyBlock},
	{"transposeBlock", blockParams, "", (*generator).transposeBlock, (*neon).transposeBlock},
	{"dot", "x, y []float64", "float64", (*generator).dot, (*neon).dot},
	{"axpy", "dst, x []float64, alpha float64", "", (*generator).axpy, (*neon).axpy},
	{"scale", "dst, x []float64, alpha float64", "", (*generator).scale, (*neon).scale},
	{"addProducts", "dst, x, y []float64", "", (*generator).addProducts, (*neon).addProducts},
	{"addMulVec", mulVecParams, "", (*generator).addMulVec, (*neon).addMulVec},
	{"addMulVecT", mulVecParams, "", (*generator).addMulVecT, (*neon).addMulVecT},
	{"distances", "dst, x, weights, caps, a []float64, stride int", "", (*generator).distances, (*neon).distances},
	{"addDistanceSums", "dst, x, caps, v, a []float64, stride int", "", (*generator).addDistanceSums, (*neon).addDistanceSums},
	{"sqrt", "dst, x []float64", "", (*generator).sqrt, (*neon).sqrt},
	{"exp", "dst, x []float64", "", (*generator).exp, (*neon).exp},
	{"sin", "dst, x []float64", "", (*generator).sin, (*neon).sin},
	{"cos", "dst, x []float64", "", (*generator).cos, (*neon).cos},
	{"matern", "k, slope, r2 []float64, order int", "", (*generator).matern, (*neon).matern},
}

// peak is a yardstick for benchmarks and has no twin.
var peak = kernel{"peak", "rounds int", "", (*generator).peak, (*neon).peak}

func main() {
	for name, contents := range map[string]func() ([]byte, error){
		"avx512_amd64.s":    func() ([]byte, error) { return avxAssembly("AVX512", 8) },
		"avx2_amd64.s":      func() ([]byte, error) { return avxAssembly("AVX2", 4) },
		"neon_arm64.s":      neonAssembly,
		"dispatch_amd64.go": func() ([]byte, error) { return dispatchToAssembly("amd64", "AVX512", "AVX2") },
		"dispatch_arm64.go": func() ([]byte, error) { return dispatchToAssembly("arm64", "NEON") },
		"dispatch_other.go": dispatchToGo,
	} {
		text, err := contents()
		if err == nil {
			err = os.WriteFile("../"+name, text, 0o644)
		}
		if err != nil {
			log.Fatalf("%s: %v", name, err)
		}
	}
}
