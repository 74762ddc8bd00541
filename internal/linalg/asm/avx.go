package main

import (
	"fmt"
	"strings"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
	"github.com/mmcloughlin/avo/reg"
)

func avxAssembly(suffix string, lanes int) ([]byte, error) {
	g := &generator{Context: build.NewContext(), lanes: lanes}
	g.ConstraintExpr("amd64,!purego")
	for _, k := range append(kernels, peak) {
		g.Function(k.name + suffix)
		g.Attributes(attr.NOSPLIT)
		// The fields of a tile are reached through go_asm.h, so avo need not know the type.
		g.SignatureExpr(fmt.Sprintf("func(%s) %s", strings.ReplaceAll(k.params, "*tile", "*byte"), k.result))
		k.avx(g)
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
