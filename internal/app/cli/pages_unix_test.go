//go:build unix

package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	// block matches a page's fenced block: the file to save it as if the sentence before names one, its language and its text.
	block = regexp.MustCompile("(?s)(?:Save \\w+ as `([^`]+)`:\n\n)?```(\\w+)\n(.*?)```")
	// figure matches what may differ from run to run: a number, with the padding before it.
	figure = regexp.MustCompile(` *-?\d[\d.]*(e-?\d+)?`)
)

// TestFirstPagesRunFromTopToBottom follows each page as a reader would. It saves the files, runs the sh blocks,
// and finds each line of a text block, but for its numbers, in the output before it. "..." stands for lines left out.
func TestFirstPagesRunFromTopToBottom(t *testing.T) {
	skipIfShort(t)
	clone := must(filepath.Abs("../../.."))
	for page, tool := range map[string]string{"program": "xz", "laboratory": "awk", "go": "go"} {
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			if _, err := exec.LookPath(tool); err != nil && os.Getenv("CI") != "true" {
				t.Skip(err)
			}
			folder := t.TempDir()
			check(t, os.Symlink(clone, filepath.Join(folder, "..", "lode")))
			blocks := block.FindAllStringSubmatch(string(must(os.ReadFile(filepath.Join(clone, "docs", "first-"+page+".md")))), -1)
			if len(blocks) == 0 {
				t.Fatal("the page has no blocks")
			}
			output := ""
			for _, match := range blocks {
				switch file, language, text := match[1], match[2], match[3]; {
				case file != "":
					check(t, os.WriteFile(filepath.Join(folder, file), []byte(text), 0o644))
				case language == "sh":
					output = runBlock(t, folder, text)
				case language == "text":
					wantLines(t, output, text)
				default:
					t.Errorf("a reader is not told what to do with:\n%s", text)
				}
			}
		})
	}
}

func runBlock(t *testing.T, folder, text string) string {
	shell := exec.Command("bash", "-e", "-c", text)
	shell.Dir, shell.Env = folder, append(os.Environ(), "LODE_DB=")
	output, err := shell.CombinedOutput()
	if err != nil {
		t.Fatalf("%s%v: %s", text, err, output)
	}
	t.Logf("%s%s", text, output)
	return string(output)
}

func wantLines(t *testing.T, output, shown string) {
	output = figure.ReplaceAllString(output, "#")
	for line := range strings.Lines(shown) {
		if strings.TrimSpace(line) != "..." && !strings.Contains(output, figure.ReplaceAllString(line, "#")) {
			t.Errorf("the page shows %q, which was not printed", line)
		}
	}
}
