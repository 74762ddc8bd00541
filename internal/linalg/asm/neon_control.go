package main

import (
	"fmt"
	"math/bits"
)

// general emits an instruction whose last operand is a new general register, and returns that.
func (n *neon) general(format string, sources ...any) *register {
	dst := n.newRegister(false)
	n.emit(format+", R%d", append(sources, dst)...)
	return dst
}

func (n *neon) argument(name, part string, offset int) string {
	at, ok := n.offsets[name]
	if !ok {
		panic("no parameter " + name)
	}
	return fmt.Sprintf("%s%s+%d(FP)", name, part, at+offset)
}

func (n *neon) integer(name string) *register { return n.general("MOVD %s", n.argument(name, "", 0)) }
func (n *neon) base(name string) *register    { return n.general("MOVD %s", n.argument(name, "_base", 0)) }
func (n *neon) length(name string) *register {
	return n.general("MOVD %s", n.argument(name, "_len", 8))
}

func (n *neon) copyOf(r *register) *register { return n.general("MOVD R%d", r) }

// inBytes converts a number of elements, as strides and steps are kept in bytes.
func (n *neon) inBytes(elements *register) *register { return n.general("LSL $3, R%d", elements) }

func (n *neon) advance(pointer, bytes *register)     { n.emit("ADD R%d, R%d", bytes, pointer) }
func (n *neon) skip(pointer *register, elements int) { n.emit("ADD $%d, R%d", 8*elements, pointer) }

func (n *neon) newLabel(name string) string {
	n.labels++
	return fmt.Sprint(name, n.labels)
}

func (n *neon) mark(label string) { n.emit("%s:", label) }

// branch jumps to label if r compares with value as the condition, such as "LT", says.
func (n *neon) branch(r *register, condition string, value int, label string) {
	n.emit("CMP $%d, R%d", value, r)
	n.emit("B%s %s", condition, label)
}

// repeat runs body once for each whole step in count >= 0, which it leaves as it is.
func (n *neon) repeat(count *register, step int, body func()) {
	loop, done := n.newLabel("loop"), n.newLabel("done")
	left := n.general("SUBS $%d, R%d", step, count)
	n.emit("BLT %s", done)
	start := len(n.code)
	n.mark(loop)
	body()
	n.emit("SUBS $%d, R%d", step, left)
	n.emit("BGE %s", loop)
	n.loops = append(n.loops, [2]int{start, len(n.code)})
	n.mark(done)
}

// runs covers count elements with runs of the given size, a power of two, and then with one run for
// each lower bit that is set in count: NEON has no masks. After each, the pointers move past it.
func (n *neon) runs(count *register, size int, pointers []*register, body func(run)) {
	emit := func(size int) {
		body(run{n, size})
		for _, pointer := range pointers {
			n.skip(pointer, size)
		}
	}
	n.repeat(count, size, func() { emit(size) })
	for size /= 2; size > 0; size /= 2 {
		shorter := n.newLabel("shorter")
		n.emit("TBZ $%d, R%d, %s", bits.TrailingZeros(uint(size)), count, shorter)
		emit(size)
		n.mark(shorter)
	}
}

// A run is a number of adjacent elements. If that is odd, the last vector loads with a zero in its second lane.
type run struct {
	*neon
	size int
}

func (r run) count() int { return (r.size + 1) / 2 }

// loadPair loads vector i and the next.
func (n *neon) loadPair(base *register, i int) vectors {
	x := vectors{n.newRegister(true), n.newRegister(true)}
	n.emit("FLDPQ %d(R%d), (F%d, F%d)", 16*i, base, x[0], x[1])
	return x
}

func (r run) load(base *register) (x vectors) {
	for i := 0; i < r.count(); i = len(x) {
		switch left := r.size - 2*i; {
		case left >= 4:
			x = append(x, r.loadPair(base, i)...)
		case left >= 2:
			x = append(x, r.vector("FMOVQ %d(R%d), F%d", 16*i, base))
		default:
			x = append(x, r.vector("FMOVD %d(R%d), F%d", 16*i, base))
		}
	}
	return x
}

func (r run) store(base *register, x vectors) {
	for i := 0; i < len(x); i++ {
		switch left := r.size - 2*i; {
		case left >= 4:
			r.emit("FSTPQ (F%d, F%d), %d(R%d)", x[i], x[i+1], 16*i, base)
			i++
		case left >= 2:
			r.emit("FMOVQ F%d, %d(R%d)", x[i], 16*i, base)
		default:
			r.emit("FMOVD F%d, %d(R%d)", x[i], 16*i, base)
		}
	}
}
