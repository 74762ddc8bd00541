package cli

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lode/lode/internal/app/studyfile"
)

func newInit(out *console) *cobra.Command {
	return &cobra.Command{
		Use:   "init [STUDY]",
		Short: "Write a commented study file",
		Long:  "Write a commented study file to edit, by default study.yaml. No file is ever overwritten.",
		Example: `  lode init
  lode init compiler.yaml`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			path := "study.yaml"
			if len(args) > 0 {
				path = args[0]
			}
			if err := createFile(path, studyfile.Template(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))); err != nil {
				return err
			}
			if out.json {
				return writeJSON(out, map[string]string{"path": path})
			}
			return out.columns([]string{"Wrote " + path + ". Edit it, then: lode run " + path})
		},
	}
}

func createFile(path string, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	switch {
	case errors.Is(err, fs.ErrExist):
		return invalid(path, "it exists already, and was left as it is; name another file")
	case errors.Is(err, fs.ErrNotExist):
		return invalid(path, "its folder does not exist")
	case err != nil:
		return err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
