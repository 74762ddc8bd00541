package simplify

import "math/bits"

// mostChanges is how many changes a subset has room for.
const mostChanges = 256

// subset says which of the winner's changes are made. The zero subset is the baseline.
type subset [mostChanges / 64]uint64

func all(changes int) (s subset) {
	for i := range changes {
		s = s.flipped(i)
	}
	return s
}

func (s subset) has(i int) bool { return s[i/64]>>(i%64)&1 == 1 }

func (s subset) flipped(i int) subset {
	s[i/64] ^= 1 << (i % 64)
	return s
}

func (s subset) size() int { return distance(&s, &subset{}, &s) }

// distance counts the changes, of those in among, that one of two subsets makes and the other does not.
func distance(s, other, among *subset) (count int) {
	for w := range s {
		if among[w] != 0 {
			count += bits.OnesCount64((s[w] ^ other[w]) & among[w])
		}
	}
	return count
}

func (s subset) members() (members []int) {
	for i := range mostChanges {
		if s.has(i) {
			members = append(members, i)
		}
	}
	return members
}
