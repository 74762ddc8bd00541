//go:build !purego

package linalg

import "golang.org/x/sys/cpu"

func vectorPaths() []path {
	switch x := &cpu.X86; {
	case !x.HasAVX2 || !x.HasFMA:
		return nil
	case x.HasAVX512F && x.HasAVX512DQ && x.HasAVX512VL:
		return []path{pathAVX2, pathAVX512}
	default:
		return []path{pathAVX2}
	}
}
