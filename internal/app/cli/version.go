package cli

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/lode/lode/internal/linalg"
)

func newVersion(out *console) *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version and the CPU path in use",
		Example: "  lode version",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			version := "(unknown)"
			if build, ok := debug.ReadBuildInfo(); ok {
				version = build.Main.Version
			}
			if out.json {
				return writeJSON(out, map[string]string{"version": version, "cpu_path": linalg.Path()})
			}
			return out.line(fmt.Sprintf("lode %s, %s %s/%s, CPU path %s",
				version, runtime.Version(), runtime.GOOS, runtime.GOARCH, linalg.Path()))
		},
	}
}
