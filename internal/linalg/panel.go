package linalg

import (
	"math/bits"
	"sync"
)

// A workspace holds panels: copies of up to panelWidth columns of a matrix, packed row after row
// with a stride of panelWidth, so that a tile reads whole, aligned vectors in order.
type workspace struct{ data []float64 }

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

func borrowWorkspace(size int) *workspace {
	w := workspaces.Get().(*workspace)
	if cap(w.data) < size {
		// The allocator starts blocks whose size is a power of two on a cache line.
		w.data = make([]float64, 1<<bits.Len(uint(size-1)))
	}
	w.data = w.data[:size]
	return w
}

func (w *workspace) release() { workspaces.Put(w) }

// clearPadding prepares a panel for cols columns. Tiles compute with the rest of the last vector
// too, and leftovers there could be denormal, which is slow.
func clearPadding(panel []float64, cols int) {
	if cols&(tileRows()-1) != 0 {
		clear(panel)
	}
}

// pack copies the rows x cols block at the start of src into panel.
func pack(panel, src []float64, stride, rows, cols int) {
	clearPadding(panel[:rows*panelWidth()], cols)
	copyBlock(panel, panelWidth(), src, stride, rows, cols)
}

// copyBlockGo copies a rows x cols block.
func copyBlockGo(dst []float64, dstStride int, src []float64, srcStride, rows, cols int) {
	for i := range rows {
		copy(dst[i*dstStride:][:cols], src[i*srcStride:])
	}
}

// transposeBlockGo writes the transpose of a rows x cols block.
func transposeBlockGo(dst []float64, dstStride int, src []float64, srcStride, rows, cols int) {
	for i := range rows {
		for j, v := range src[i*srcStride:][:cols] {
			dst[j*dstStride+i] = v
		}
	}
}
