//go:build !amd64 || purego

package linalg

func bestPath() path { return pathGo }
