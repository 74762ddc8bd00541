//go:build !linux

package servertest

import (
	"os"
	"os/exec"
)

func dropRoot(*exec.Cmd) error { return nil }

func endWithTest(*exec.Cmd, os.Signal) {}
