package encode

import "github.com/lode/lode/internal/space"

// Descriptors returns the Encoder whose features are the embeddings of a point's categories, or nil if the space has none.
func Descriptors(s space.Space) (e Encoder) {
	for k := range s {
		if rows := s[k].Embedding; rows != nil {
			e = Join(e, embedded{k, rows})
		}
	}
	return e
}

// embedded looks up the category on one axis. One that has no row lies amid the others.
type embedded struct {
	axis int
	rows [][]float64
}

func (e embedded) Width() int { return len(e.rows[0]) }

func (e embedded) Derive(features, x []float64) {
	if category := int(x[e.axis]); category < len(e.rows) {
		copy(features, e.rows[category])
	} else {
		clear(features)
	}
}

func (embedded) AddSlope(_, _, _ []float64) {}
