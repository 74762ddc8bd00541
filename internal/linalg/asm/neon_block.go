package main

func (n *neon) copyBlock() {
	dst, src, cols := n.base("dst"), n.base("src"), n.integer("cols")
	dstStride, srcStride := n.inBytes(n.integer("dstStride")), n.inBytes(n.integer("srcStride"))
	n.repeat(n.integer("rows"), 1, func() {
		to, from := n.copyOf(dst), n.copyOf(src)
		n.runs(cols, shortRun, []*register{to, from}, func(r run) { r.store(to, r.load(from)) })
		n.advance(dst, dstStride)
		n.advance(src, srcStride)
	})
}

// transposeBlock works on squares of 4 x 4, and on smaller rectangles at the edges.
func (n *neon) transposeBlock() {
	dst, src, cols := n.base("dst"), n.base("src"), n.integer("cols")
	dstStride, srcStride := n.inBytes(n.integer("dstStride")), n.inBytes(n.integer("srcStride"))
	n.runs(n.integer("rows"), 4, []*register{dst}, func(down run) {
		to, from := n.copyOf(dst), make([]*register, down.size)
		for i := range from {
			from[i] = n.copyOf(src)
			n.advance(src, srcStride)
		}
		n.runs(cols, 4, from, func(across run) {
			var rows []vectors
			for _, pointer := range from {
				rows = append(rows, across.load(pointer))
			}
			for j := range across.size {
				down.store(to, produce(down.count(), func(i int) *register {
					upper, lower := rows[2*i], rows[(2*i+1)%len(rows)]
					return n.vector("VZIP%d V%d.D2, V%d.D2, V%d.D2", 1+j%2, lower[j/2], upper[j/2])
				}))
				n.advance(to, dstStride)
			}
		})
	})
}
