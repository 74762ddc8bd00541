//go:build !linux && !darwin && !windows

package store

func networkSystem(string) string { return "" }
