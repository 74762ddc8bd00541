package runner

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"
)

const (
	escape = 0x1b
	// longestLine is how much of a line is held at once. A longer one is searched for tokens piece by piece.
	longestLine = 2 << 20
	// overlap is the text kept on each side of a cut in such a line, so that no token is split.
	overlap = 4 << 10
	// longestKept caps what is kept of each output stream.
	longestKept = 8 << 10
)

// withoutEscapes appends text to plain, without a terminal's control sequences (colours among them),
// operating system commands (titles, links) and short escapes, as in ECMA-48. The two may be the same memory.
func withoutEscapes(plain, text []byte) []byte {
	for {
		at := bytes.IndexByte(text, escape)
		if at < 0 {
			return append(plain, text...)
		}
		length := escapeLength(text[at:])
		if length == 0 {
			at++
		}
		plain, text = append(plain, text[:at]...), text[at+length:]
	}
}

// escapeLength returns the length of the sequence that text starts with, or 0 if it is incomplete.
func escapeLength(text []byte) int {
	span := func(i int, low, high byte) int {
		for i < len(text) && low <= text[i] && text[i] <= high {
			i++
		}
		return i
	}
	final, lowest := span(1, ' ', '/'), byte('0')
	switch {
	case bytes.HasPrefix(text[1:], []byte("[")):
		final, lowest = span(span(2, '0', '?'), ' ', '/'), '@'
	case bytes.HasPrefix(text[1:], []byte("]")):
		end := 2 + bytes.IndexAny(text[2:], "\a\x1b")
		if text[end] == '\a' {
			return end + 1
		} else if bytes.HasPrefix(text[end:], []byte("\x1b\\")) {
			return end + 2
		}
		return 0
	}
	if final < len(text) && lowest <= text[final] && text[final] <= '~' {
		return final + 1
	}
	return 0
}

// lineReader splits an output stream at line feeds and carriage returns, in
// bounded memory, and hands the lines to reports.
type lineReader struct {
	reports *reports
	stderr  bool
	line    []byte
	// searched is how much of line is only there as context: above 0 once the line has been cut.
	searched int
}

func (r *lineReader) Write(data []byte) (int, error) {
	r.reports.mutex.Lock()
	defer r.reports.mutex.Unlock()
	isPlain := bytes.IndexByte(data, '\r') < 0 && bytes.IndexByte(data, escape) < 0
	for line := range bytes.Lines(data) {
		if last := len(line) - 1; isPlain && len(r.line) == 0 && line[last] == '\n' && last < longestLine { // the usual case, with no copy
			r.readWhole(line[:last])
			continue
		}
		for {
			end := bytes.IndexByte(line, '\r')
			if end < 0 {
				break
			}
			r.extend(line[:end])
			r.endLine()
			line = line[end+1:]
		}
		line, ended := bytes.CutSuffix(line, []byte("\n"))
		if r.extend(line); ended {
			r.endLine()
		}
	}
	return len(data), nil
}

func (r *lineReader) extend(piece []byte) {
	for len(piece) > 0 {
		if len(r.line) == longestLine {
			r.cut()
		}
		n := min(len(piece), longestLine-len(r.line))
		r.line, piece = append(r.line, piece[:n]...), piece[n:]
	}
}

// cut makes room in a full line.
func (r *lineReader) cut() {
	line := withoutEscapes(r.line[:0], r.line)
	if end := len(line) - overlap; end > overlap {
		r.reports.beginLine(line, r.stderr)
		r.reports.readTokens(line, r.searched, end)
		line, r.searched = line[end-overlap:], overlap
	}
	r.line = append(r.line[:0], line...)
}

// endLine reads the line in hand. Call it at the end of the output too.
func (r *lineReader) endLine() {
	if len(r.line) == 0 {
		return
	}
	line := r.line
	if bytes.IndexByte(line, escape) >= 0 {
		line = withoutEscapes(line[:0], line)
	}
	if r.searched == 0 {
		r.readWhole(line)
	} else {
		r.reports.beginLine(line, r.stderr)
		r.reports.readTokens(line, r.searched, len(line))
		r.reports.endLine(line, r.searched)
	}
	r.line, r.searched = r.line[:0], 0
}

func (r *lineReader) readWhole(line []byte) {
	r.reports.beginLine(bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))), r.stderr)
	r.reports.readLine(r.reports.line)
	r.reports.endLine(line, 0)
}

// tail keeps the end of what is written to it.
type tail struct {
	secrets secrets
	kept    []byte
	written int
}

func (t *tail) Write(data []byte) (int, error) {
	t.kept, t.written = append(t.kept, data[max(0, len(data)-longestKept):]...), t.written+len(data)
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

// String returns valid UTF-8 with no escape sequence, NUL or secret, fit to be stored and shown.
func (t *tail) String() string {
	text := t.secrets.hide(strings.ReplaceAll(string(withoutEscapes(nil, t.kept)), "\x00", ""))
	if t.written > len(t.kept) {
		text = "…" + t.secrets.withoutCutEnd(text)
	}
	return strings.ToValidUTF8(strings.TrimRight(text, " \t\r\n"), string(utf8.RuneError))
}
