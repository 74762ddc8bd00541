// Command asm writes the kernels of package linalg into the parent directory: one assembly file
// for each vector width, and the Go functions that choose among them.
package main

import (
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
	"github.com/mmcloughlin/avo/reg"
)

const (
	generatorName = "go generate ./internal/linalg"
	withAssembly  = "amd64 && !purego"
)

// A kernel has a twin, nameGo, in package linalg, whose comment is the contract of both.
type kernel struct {
	name, params, result string
	emit                 func(*generator)
}

const (
	blockParams  = "dst []float64, dstStride int, src []float64, srcStride, rows, cols int"
	mulVecParams = "dst, x, a []float64, stride int, alpha float64"
)

var kernels = []kernel{
	{"multiplyTile", "t *tile", "", (*generator).multiplyTile},
	{"solveTile", "t *tile", "", (*generator).solveTile},
	{"factorTile", "t *tile", "", (*generator).factorTile},
	{"copyBlock", blockParams, "", (*generator).copyBlock},
	{"transposeBlock", blockParams, "", (*generator).transposeBlock},
	{"dot", "x, y []float64", "float64", (*generator).dot},
	{"axpy", "dst, x []float64, alpha float64", "", (*generator).axpy},
	{"scale", "dst, x []float64, alpha float64", "", (*generator).scale},
	{"addProducts", "dst, x, y []float64", "", (*generator).addProducts},
	{"addMulVec", mulVecParams, "", (*generator).addMulVec},
	{"addMulVecT", mulVecParams, "", (*generator).addMulVecT},
	{"distances", "dst, x, weights, caps, a []float64, stride int", "", (*generator).distances},
	{"addDistanceSums", "dst, x, caps, v, a []float64, stride int", "", (*generator).addDistanceSums},
	{"sqrt", "dst, x []float64", "", (*generator).sqrt},
	{"exp", "dst, x []float64", "", (*generator).exp},
	{"sin", "dst, x []float64", "", (*generator).sin},
	{"cos", "dst, x []float64", "", (*generator).cos},
	{"matern", "k, slope, r2 []float64, order int", "", (*generator).matern},
}

// peak is a yardstick for benchmarks and has no twin.
var peak = kernel{"peak", "rounds int", "", (*generator).peak}

func main() {
	for name, contents := range map[string]func() ([]byte, error){
		"avx512_amd64.s":    func() ([]byte, error) { return assembly("AVX512", 8) },
		"avx2_amd64.s":      func() ([]byte, error) { return assembly("AVX2", 4) },
		"dispatch_amd64.go": dispatchToAssembly,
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

func assembly(suffix string, lanes int) ([]byte, error) {
	g := &generator{Context: build.NewContext(), lanes: lanes}
	g.ConstraintExpr("amd64,!purego")
	for _, k := range append(kernels, peak) {
		g.Function(k.name + suffix)
		g.Attributes(attr.NOSPLIT)
		// The fields of a tile are reached through go_asm.h, so avo need not know the type.
		g.SignatureExpr(fmt.Sprintf("func(%s) %s", strings.ReplaceAll(k.params, "*tile", "*byte"), k.result))
		k.emit(g)
		g.VZEROUPPER()
		g.RET()
	}
	g.emitConstants()
	file, err := g.Result()
	if err != nil {
		return nil, err
	}
	file.Includes = append(file.Includes, "go_asm.h")
	if err := pass.Compile.Execute(file); err != nil {
		return nil, err
	}
	if !g.wide() {
		if err := checkAVX2(file); err != nil {
			return nil, err
		}
	}
	return printer.NewGoAsm(printer.Config{Name: generatorName}).Print(file)
}

// checkAVX2 refuses what only AVX-512 can encode. When it runs short, avo allocates registers 16
// to 31 without complaint, and tests on a processor with AVX-512 would pass.
func checkAVX2(file *ir.File) error {
	for _, function := range file.Functions() {
		for _, instruction := range function.Instructions() {
			tooNew := strings.Contains(strings.Join(instruction.ISA, " "), "AVX512")
			for _, r := range instruction.Registers() {
				tooNew = tooNew || r.Kind() == reg.KindVector && reg.ToPhysical(r).PhysicalIndex() >= 16
			}
			if tooNew {
				return fmt.Errorf("%s: %s needs AVX-512", function.Name, instruction.Opcode)
			}
		}
	}
	return nil
}
