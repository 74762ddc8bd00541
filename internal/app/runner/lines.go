package runner

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/lode/lode/internal/app/lazy"
)

const (
	// longestLine is how much of a line is held at once. A longer one is searched for tokens piece by piece.
	longestLine = 2 << 20
	// overlap is the text kept on each side of a cut in such a line, so that no token is split.
	overlap = 4 << 10
	// longestKept caps what is kept of each output stream.
	longestKept = 8 << 10
)

// escapeSequence matches a terminal's control sequences (colours among them),
// operating system commands (titles, links) and short escapes, as in ECMA-48.
var escapeSequence = lazy.Pattern(`\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\a\x1b]*(?:\a|\x1b\\)|[ -/]+[0-~]|[0-Z\\^-~])`)

func withoutEscapes(text []byte) []byte {
	if bytes.IndexByte(text, 0x1b) < 0 {
		return text
	}
	return escapeSequence().ReplaceAll(text, nil)
}

// lineReader splits an output stream at line feeds and carriage returns, in
// bounded memory, and hands the lines to reports.
type lineReader struct {
	reports *reports
	stderr  bool // Only patterns are sought there.
	line    []byte
	// searched is how much of line is only there as context: above 0 once the line has been cut.
	searched int
}

func (r *lineReader) Write(data []byte) (int, error) {
	if r.stderr && len(r.reports.patterns) == 0 {
		return len(data), nil
	}
	r.reports.mutex.Lock()
	defer r.reports.mutex.Unlock()
	for rest := data; len(rest) > 0; {
		if len(r.line) == longestLine {
			r.cut()
		}
		piece := rest[:min(len(rest), longestLine-len(r.line))]
		if end := bytes.IndexAny(piece, "\r\n"); end >= 0 {
			r.line = append(r.line, piece[:end]...)
			r.endLine()
			rest = rest[end+1:]
		} else {
			r.line = append(r.line, piece...)
			rest = rest[len(piece):]
		}
	}
	return len(data), nil
}

// cut makes room in a full line.
func (r *lineReader) cut() {
	line := withoutEscapes(r.line)
	if end := len(line) - overlap; end > overlap {
		if !r.stderr {
			r.reports.readTokens(line, r.searched, end)
		}
		line, r.searched = line[end-overlap:], overlap
	}
	r.line = append(r.line[:0], line...)
}

// endLine reads the line in hand. Call it at the end of the output too.
func (r *lineReader) endLine() {
	line := withoutEscapes(r.line)
	switch {
	case r.stderr:
	case r.searched == 0:
		r.reports.readLine(line)
	default:
		r.reports.readTokens(line, r.searched, len(line))
		r.reports.noteLastLine(line)
	}
	if len(line) > 0 {
		r.reports.readPatterns(line, r.stderr)
	}
	r.reports.follow()
	r.line, r.searched = r.line[:0], 0
}

// tail keeps the end of what is written to it.
type tail struct {
	kept    []byte
	written int
}

func (t *tail) Write(data []byte) (int, error) {
	t.kept, t.written = append(t.kept, data...), t.written+len(data)
	if extra := len(t.kept) - longestKept; extra > 0 {
		t.kept = append(t.kept[:0], t.kept[extra:]...)
	}
	return len(data), nil
}

// summary is like String, but gives only the size of what is not text, such as a compressor's output.
func (t *tail) summary() string {
	if bytes.IndexByte(t.kept, 0) >= 0 {
		return fmt.Sprintf("(%d bytes of binary output)", t.written)
	}
	return t.String()
}

// String returns valid UTF-8 with no escape sequence or NUL, fit to be stored and shown.
func (t *tail) String() string {
	text := strings.ReplaceAll(string(withoutEscapes(t.kept)), "\x00", "")
	text = strings.ToValidUTF8(strings.TrimRight(text, " \t\r\n"), string(utf8.RuneError))
	if t.written > len(t.kept) {
		return "…" + text
	}
	return text
}
