package runner

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	longestName = 128
	// mostFalseStarts bounds the braces of one line that are tried as a mapping in vain, as each try may read to its end.
	mostFalseStarts = 4
)

// form is how a report was written.
type form uint8

const (
	// plainToken is name=value between separators, and looseToken has punctuation before it or spaces around its "=".
	plainToken form = iota
	looseToken
	// plainMember belongs to a line that is a JSON object, and looseMember to a mapping amid other text, or a Python dict.
	plainMember
	looseMember
)

func (f form) isLoose() bool { return f == looseToken || f == looseMember }

func (f form) isMember() bool { return f >= plainMember }

// member is a key of a mapping, without its quotes, and its value.
type member struct{ key, value []byte }

// readLine reads the mappings in a line, and the tokens around them.
func (r *reports) readLine(line []byte) {
	read := 0
	for at, falseStarts := 0, 0; falseStarts < mostFalseStarts; {
		offset := bytes.IndexByte(line[at:], '{')
		if offset < 0 {
			break
		}
		at += offset
		first := skipSpaces(line, at+1)
		if first == len(line) || line[first] != '"' && line[first] != '\'' {
			at++
			continue
		}
		var end int
		if r.members, end = scanMapping(r.members[:0], line, first); end == 0 {
			at, falseStarts = at+1, falseStarts+1
			continue
		}
		r.readTokens(line, read, at)
		how := looseMember
		if at == 0 && end == len(line) && line[first] == '"' {
			how = plainMember
		}
		for _, m := range r.members {
			r.record(m.key, m.value, how)
		}
		at, read = end, end
	}
	r.readTokens(line, read, len(line))
}

// scanMapping appends the members of a JSON object or a Python dict whose first key starts at i.
// It returns where the mapping ends, or 0 if it is none.
func scanMapping(members []member, line []byte, i int) (_ []member, end int) {
	hasEscapes := bytes.IndexByte(line[i:min(len(line), i+longestValue)], '\\') >= 0 || len(line) > i+longestValue
	for i < len(line) && (line[i] == '"' || line[i] == '\'') {
		keyEnd := stringEnd(line, i)
		colon := skipSpaces(line, keyEnd)
		if colon == len(line) || line[colon] != ':' {
			break
		}
		start := skipSpaces(line, colon+1)
		if end = valueEnd(line, start, true); end == len(line) {
			break
		}
		key, last := line[i+1:keyEnd-1], end
		if hasEscapes && bytes.IndexByte(key, '\\') >= 0 {
			key = []byte(unquoted(line[i:keyEnd]))
		}
		for last > start && line[last-1] == ' ' {
			last--
		}
		if members = append(members, member{key, line[start:last]}); line[end] == '}' {
			return members, end + 1
		}
		i = skipSpaces(line, end+1)
	}
	return members, 0
}

// stringEnd returns the position after the string whose quote is at i, or the end of the text.
func stringEnd(text []byte, i int) int {
	quote := text[i]
	for i++; i < len(text); i++ {
		switch text[i] {
		case quote:
			return i + 1
		case '\\':
			i++
		}
	}
	return len(text)
}

// structural holds the bytes at which valueEnd has something to do.
var structural = [256]bool{'"': true, '\'': true, '(': true, '[': true, '{': true, ')': true, ']': true, '}': true, ',': true}

// valueEnd returns the position of the first bracket that closes one opened before i or, if asked, of a comma outside any other.
func valueEnd(text []byte, i int, atComma bool) int {
	for depth := 0; i < len(text); i++ {
		if !structural[text[i]] {
			continue
		}
		switch text[i] {
		case '"', '\'':
			i = stringEnd(text, i) - 1
		case '(', '[', '{':
			depth++
		case ',':
			if atComma && depth == 0 {
				return i
			}
		default:
			if depth--; depth < 0 {
				return i
			}
		}
	}
	return len(text)
}

// readTokens reads the name=value tokens whose "=" is in line[from:to].
func (r *reports) readTokens(line []byte, from, to int) {
	for from < to {
		offset := bytes.IndexByte(line[from:to], '=')
		if offset < 0 {
			return
		}
		equals := from + offset
		if from = equals + 1; from < len(line) && line[from] == '=' {
			continue
		}
		end := equals
		for end > 0 && equals-end < longestName && (line[end-1] == ' ' || line[end-1] == '\t') {
			end--
		}
		start := r.nameStart(line[:end])
		if start == end {
			continue
		}
		if from < len(line) && line[from] == '>' && end < equals { // loss => 0.5
			from++
		}
		from = skipSpaces(line, from)
		how, value := plainToken, line[from:min(len(line), from+longestValue+1)]
		if end < equals || from > equals+1 || start > 0 && !isSeparator(line[start-1]) {
			how = looseToken
		}
		if r.record(line[start:end], value, how); len(value) > 0 && isLetter(value[0]) {
			_, length := wrapped(value) // Its device= and dtype= are no reports.
			from += length
		}
	}
}

func isSeparator(c byte) bool { return c == ' ' || c == '\t' || c == ',' || c == ';' }

// inName holds the ASCII characters of a name. With "-", "/", "?" and "&", those of flags, paths and addresses are not taken for others.
var inName = func() (in [256]bool) {
	for c := range byte(utf8.RuneSelf) {
		in[c] = isLetter(c) || isDigit(c) || strings.IndexByte(`_-./\@%$?&^+`, c) >= 0
	}
	return in
}()

// nameStart returns where the name that text ends with starts: at its end, if there is none.
func (r *reports) nameStart(text []byte) int {
	for _, phrase := range r.phrases {
		if start := len(text) - len(phrase); start >= 0 && string(text[start:]) == phrase && startsName(text, start) {
			return start
		}
	}
	start := len(text)
	if start > 0 && (text[start-1] == ')' || text[start-1] == ']') { // time(ms), acc[0]
		near := max(0, start-longestName)
		if open := bytes.LastIndexAny(text[near:], "(["+separators); open > 0 && !isSeparator(text[near+open]) {
			start = near + open
		}
	}
	for ; len(text)-start <= longestName; start-- {
		if start > 0 && isLetter(text[start-1]) {
			continue
		}
		if start == 0 || text[start-1] == ' ' { // the usual case
			return start
		}
		if startsName(text, start) {
			return start
		}
		if text[start-1] == '=' {
			break
		}
	}
	return len(text)
}

// startsName reports whether what comes before text[i] cannot be part of the same name, as in
// INFO:root:loss, [loss and ...loss, but not in val_loss, val.loss, --loss or a=loss.
func startsName(text []byte, i int) bool {
	if i == 0 {
		return true
	}
	switch c := text[i-1]; {
	case c == '.':
		return i == 1 || text[i-2] == '.' || text[i-2] < utf8.RuneSelf && !inName[text[i-2]]
	case c == '-':
		return i >= 3 && text[i-2] == '-' && text[i-3] == '-'
	case c == '=':
		return i >= 2 && text[i-2] == '='
	case c < utf8.RuneSelf:
		return !inName[c]
	case i < len(text) && !utf8.RuneStart(text[i]):
		return false
	}
	before, _ := utf8.DecodeLastRune(text[:i])
	return !unicode.In(before, unicode.Letter, unicode.Number, unicode.Mark)
}

// mention returns the last value in a line that follows a name in a form which is not read: loss: 0.5, or inside a mapping's value.
func mention(line []byte, name []byte, from int) (value []byte) {
	for {
		offset := bytes.Index(line[from:], name)
		if offset < 0 {
			return value
		}
		start := from + offset
		from = start + len(name)
		sign := skipSpaces(line, len(line)-len(bytes.TrimLeft(line[from:], `"'\`)))
		if sign == len(line) || line[sign] != ':' && line[sign] != '=' || !startsName(line, start) {
			continue
		}
		if at := skipSpaces(line, sign+1); at < len(line) {
			value = line[at:min(len(line), at+longestValue+1)]
		}
	}
}
