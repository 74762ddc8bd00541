//go:build wine

package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// Go's runtime takes its random numbers from a library of Windows 10 that Debian 12's Wine lacks.
// This one, for ld to link, forwards the call to its older equivalent.
const randomLibrary = `LIBRARY bcryptprimitives.dll
EXPORTS
ProcessPrng = advapi32.SystemFunction036
`

// TestUnderWine runs the Windows binary, as $LODE in the scripts. It needs Wine and GNU ld:
//
//	go test -tags wine -run UnderWine ./internal/app/cli
func TestUnderWine(t *testing.T) {
	folder := t.TempDir()
	prefix, binary := filepath.Join(folder, "prefix"), filepath.Join(folder, "lode.exe")
	variables := []string{"WINEPREFIX=" + prefix, "WINEDEBUG=-all", "LC_ALL=C.UTF-8", "LODE=" + binary}
	// Wine's services keep the output of the command that starts them, so a pipe would never end.
	log := must(os.Create(filepath.Join(folder, "log")))
	run := func(program string, args ...string) {
		command := exec.Command(program, args...)
		command.Env = append(append(os.Environ(), variables...), "CGO_ENABLED=0", "GOOS=windows", "GOARCH=amd64")
		command.Stdout, command.Stderr = log, log
		if err := command.Run(); err != nil {
			t.Fatalf("%s: %v\n%s", command, err, must(os.ReadFile(log.Name())))
		}
	}
	// The flags are those of .ci/run's cross builds, whose cache this shares.
	run("go", "build", "-gcflags=all=-N -l -dwarf=false", "-o", binary, "../../../cmd/lode")
	check(t, os.Mkdir(prefix, 0o755))
	run("wineserver", "--persistent")
	t.Cleanup(func() {
		run("wineserver", "--kill")
		run("wineserver", "--wait")
		check(t, log.Close())
	})
	run("wine", "winecfg", "-v", "win10")
	library := filepath.Join(prefix, "drive_c/windows/system32/bcryptprimitives.dll")
	if _, err := os.Stat(library); err != nil {
		exports := filepath.Join(folder, "random.def")
		check(t, os.WriteFile(exports, []byte(randomLibrary), 0o644))
		run("ld", "-m", "i386pep", "--shared", "--entry=0", "-o", library, exports)
	}
	runScripts(t, must(filepath.Glob("testdata/wine/*.txtar")), func(env *testscript.Env) {
		for _, variable := range variables {
			name, value, _ := strings.Cut(variable, "=")
			env.Setenv(name, value)
		}
	})
}
