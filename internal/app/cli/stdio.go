package cli

import (
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/lode/lode/internal/app/stdio"
)

// newStdio is for the Python package, which ships with its own binary. So the protocol may change.
func newStdio(out *console) *cobra.Command {
	return &cobra.Command{
		Use: "stdio", Short: "Serve a parent process over standard input and output", Hidden: true, Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			signal.Ignore(syscall.SIGPIPE) // After its parent has died, it still gives back its trials and tidies up.
			return stdio.Serve(command.InOrStdin(), out.stdout, out.notice)
		},
	}
}
