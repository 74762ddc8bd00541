package cli

import (
	"strings"

	"github.com/spf13/cobra"
)

var tableExtensions = []string{"csv", "tsv", "xlsx"}

// addCompletion has a shell offer the files that suit each argument, which a command's usage line names, and each flag.
func addCompletion(command *cobra.Command) {
	usage := strings.Fields(command.Use)[1:]
	command.ValidArgsFunction = func(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
		switch word := strings.Trim(strings.Join(usage[min(len(args), len(usage)):min(len(args)+1, len(usage))], ""), "[]"); {
		case word == "STUDY":
			return []string{"yaml", "yml", "json"}, cobra.ShellCompDirectiveFilterFileExt
		case word == "RESULTS":
			return append([]string{"json"}, tableExtensions...), cobra.ShellCompDirectiveFilterFileExt
		case command.Name() == "run":
			return nil, cobra.ShellCompDirectiveDefault
		default:
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
	}
	// Each of these fails only where the command lacks the flag.
	for flag, extensions := range map[string][]string{"db": {"db"}, "to": {"db"}, "at": tableExtensions, "from": tableExtensions} {
		_ = command.MarkFlagFilename(flag, extensions...)
	}
	if command.Name() == "run" {
		measured := cobra.FixedCompletions([]string{"wall_seconds", "cpu_seconds", "max_rss_mb"}, cobra.ShellCompDirectiveNoFileComp)
		_ = command.RegisterFlagCompletionFunc("minimize", measured)
	}
}
