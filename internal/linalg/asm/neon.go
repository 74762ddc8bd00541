package main

import (
	"fmt"
	"slices"
	"strings"
)

// A neon emits kernels for arm64, where a vector has two lanes. avo knows only x86, so this keeps
// its own list of instructions, on virtual registers that are given real ones at the end.
type neon struct {
	constants []uint64
	function
}

// A function is the kernel being emitted.
type function struct {
	// offsets holds the place of each parameter, and of "ret", in the frame.
	offsets   map[string]int
	code      []instruction
	registers []*register
	// loops holds the first and the last instruction of each loop, inner ones first.
	loops  [][2]int
	labels int
	// table points to the constants, if the kernel has any.
	table *register
}

// A register is live from one instruction to another. Its number is chosen once all are known.
type register struct {
	isVector    bool
	first, last int
	number      int
}

// An instruction is a line of Go's assembly, as a format whose operands may be registers. Go's
// assembler lacks most arithmetic on vectors, which is therefore written as a word, with Arm's
// syntax in a comment.
type instruction struct {
	format   string
	operands []any
	// word is the encoding, less the operands: these are the registers d, n and m, in that order.
	word uint32
}

func (n *neon) newRegister(isVector bool) *register {
	r := &register{isVector: isVector, first: -1}
	n.registers = append(n.registers, r)
	return r
}

func (n *neon) emit(format string, operands ...any) { n.record(instruction{format, operands, 0}) }

func (n *neon) record(in instruction) {
	for _, operand := range in.operands {
		if r, ok := operand.(*register); ok {
			if r.last = len(n.code); r.first < 0 {
				r.first = r.last
			}
		}
	}
	n.code = append(n.code, in)
}

// allocate is a linear scan. What is set before a loop and used in it stays live to the loop's end.
func (f *function) allocate() error {
	for _, loop := range f.loops {
		for _, r := range f.registers {
			if r.first < loop[0] && r.last >= loop[0] {
				r.last = max(r.last, loop[1])
			}
		}
	}
	slices.SortStableFunc(f.registers, func(a, b *register) int { return a.first - b.first })
	// From R16 on, several belong to the linker, the system or Go's runtime.
	busyUntil := map[bool][]int{false: make([]int, 16), true: make([]int, 32)}
	for _, r := range f.registers {
		// A result may take the register of an operand that is read for the last time.
		r.number = slices.IndexFunc(busyUntil[r.isVector], func(last int) bool { return last <= r.first })
		if r.number < 0 {
			return fmt.Errorf("out of registers at %q", f.code[r.first].format)
		}
		busyUntil[r.isVector][r.number] = max(r.last, r.first+1)
	}
	return nil
}

func (in instruction) String() string {
	operands, word := slices.Clone(in.operands), in.word
	for i, operand := range operands {
		if r, ok := operand.(*register); ok {
			if operands[i] = r.number; in.word != 0 {
				word |= uint32(r.number) << []int{0, 5, 16}[i]
			}
		}
	}
	switch text := fmt.Sprintf(in.format, operands...); {
	case in.word != 0:
		return fmt.Sprintf("\tWORD $0x%08x // %s", word, text)
	case strings.HasSuffix(text, ":"):
		return "\n" + text
	default:
		return "\t" + text
	}
}

// frame lays out the parameters, each a word or a slice, and the result.
func (k kernel) frame() (offsets map[string]int, size int) {
	offsets = map[string]int{}
	var names []string
	for param := range strings.SplitSeq(k.params, ",") {
		name, kind, typed := strings.Cut(strings.TrimSpace(param), " ")
		if names = append(names, name); !typed {
			continue
		}
		for _, name := range names {
			offsets[name] = size
			if size += 8; strings.HasPrefix(kind, "[]") {
				size += 16
			}
		}
		names = nil
	}
	if offsets["ret"] = size; k.result != "" {
		size += 8
	}
	return offsets, size
}

func neonAssembly() ([]byte, error) {
	var (
		n    neon
		text strings.Builder
	)
	fmt.Fprintf(&text, fileHeader+"#include \"textflag.h\"\n#include \"go_asm.h\"\n", "arm64 && !purego")
	for _, k := range append(kernels, peak) {
		offsets, size := k.frame()
		n.function = function{offsets: offsets}
		k.neon(&n)
		n.emit("RET")
		if err := n.allocate(); err != nil {
			return nil, fmt.Errorf("%s: %w", k.name, err)
		}
		fmt.Fprintf(&text, "\n// %s\nTEXT ·%sNEON(SB), NOSPLIT, $0-%d\n", strings.TrimSpace(k.header("NEON")), k.name, size)
		for _, in := range n.code {
			fmt.Fprintln(&text, in)
		}
	}
	text.WriteString("\n")
	for i := range 2 * len(n.constants) {
		fmt.Fprintf(&text, "DATA constants<>+%d(SB)/8, $0x%016x\n", 8*i, n.constants[i/2])
	}
	fmt.Fprintf(&text, "GLOBL constants<>(SB), RODATA|NOPTR, $%d\n", 16*len(n.constants))
	return []byte(text.String()), nil
}
