package space

import (
	"cmp"
	"slices"
)

// Alike returns up to count other categories: the nearest by their descriptors or, with none, those next in the list.
func (a *Axis) Alike(category, count int) []int {
	others := make([]int, a.count-1)
	if a.Embedding == nil {
		others = others[:min(count, len(others))]
	}
	for i := range others {
		others[i] = (category + 1 + i) % a.count
	}
	if len(others) <= count {
		return others
	}
	squares := make([]float64, a.count)
	for i := range squares {
		for j, v := range a.Embedding[i] {
			squares[i] += (v - a.Embedding[category][j]) * (v - a.Embedding[category][j])
		}
	}
	slices.SortStableFunc(others, func(i, j int) int { return cmp.Compare(squares[i], squares[j]) })
	return others[:count]
}
