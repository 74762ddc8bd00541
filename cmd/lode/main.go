// Lode finds the best settings of anything that is expensive to try.
// Run "lode help" for its commands.
package main

import (
	"os"

	"github.com/lode/lode/internal/app/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr)) }
