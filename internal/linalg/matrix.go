package linalg

import "slices"

// Matrix is a row-major view of Data: element (i, j) is Data[i*Stride+j].
// Copies of a Matrix share their elements.
type Matrix struct {
	Rows, Cols, Stride int
	Data               []float64
}

// NewMatrix returns a matrix of zeros.
func NewMatrix(rows, cols int) Matrix {
	return Matrix{Rows: rows, Cols: cols, Stride: cols, Data: make([]float64, rows*cols)}
}

// Row returns row i, sharing its elements with m.
func (m Matrix) Row(i int) []float64 {
	if m.Cols == 0 {
		return nil
	}
	return m.Data[i*m.Stride:][:m.Cols:m.Cols]
}

// At returns element (i, j).
func (m Matrix) At(i, j int) float64 { return m.Data[i*m.Stride+j] }

// Set stores v in element (i, j).
func (m Matrix) Set(i, j int, v float64) { m.Data[i*m.Stride+j] = v }

// View returns the rows x cols block whose first element is (i, j), sharing its elements with m.
func (m Matrix) View(i, j, rows, cols int) Matrix {
	if i|j|rows|cols < 0 || i+rows > m.Rows || j+cols > m.Cols {
		panic("linalg: view out of range")
	}
	view := Matrix{Rows: rows, Cols: cols, Stride: m.Stride}
	if rows > 0 && cols > 0 {
		view.Data = m.Data[i*m.Stride+j:][:(rows-1)*m.Stride+cols]
	}
	return view
}

// Clone returns a copy of m that shares nothing with it.
func (m Matrix) Clone() Matrix {
	clone := NewMatrix(m.Rows, m.Cols)
	for i := range m.Rows {
		copy(clone.Row(i), m.Row(i))
	}
	return clone
}

// Resize gives m a new shape and unspecified contents. It reuses Data when that is large enough.
func (m *Matrix) Resize(rows, cols int) {
	if cap(m.Data) < rows*cols {
		m.Data = make([]float64, rows*cols)
	}
	*m = Matrix{Rows: rows, Cols: cols, Stride: cols, Data: m.Data[:rows*cols]}
}

// block returns the data under the first rows x cols elements, and panics if m has fewer.
func (m *Matrix) block(rows, cols int) []float64 {
	if rows == 0 || cols == 0 {
		return nil
	}
	if uint(rows) > uint(m.Rows) || uint(cols) > uint(m.Cols) || m.Stride < 0 {
		panic("linalg: matrix too small")
	}
	return first(m.Data, (rows-1)*m.Stride+cols)
}

// first returns x[:n], and panics if x is shorter, whatever its capacity.
func first(x []float64, n int) []float64 { return slices.Clip(x)[:n] }
