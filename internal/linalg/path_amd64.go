//go:build !purego

package linalg

import "golang.org/x/sys/cpu"

func bestPath() path {
	switch x := &cpu.X86; {
	case !x.HasAVX2 || !x.HasFMA:
		return pathGo
	case x.HasAVX512F && x.HasAVX512DQ && x.HasAVX512VL:
		return pathAVX512
	default:
		return pathAVX2
	}
}
