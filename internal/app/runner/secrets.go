package runner

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lode/lode/internal/app/lazy"
)

const hidden = "…"

var (
	// secretVariable matches the variables from which lode, pgx and Temporal's client take credentials.
	secretVariable = lazy.Pattern(`^(?:LODE_TOKEN|PG(?:SSL)?PASSWORD|TEMPORAL_(?:API_KEY|CODEC_AUTH|TLS_CLIENT_KEY_DATA|GRPC_META_.*))$`)
	// addressPassword matches the passwords of a PostgreSQL address: after the user, in its query, or as a keyword.
	addressPassword = lazy.Pattern(`^\w+://[^:/]*:(.*)@|[?&](?:ssl)?password=([^&]+)|(?:^|\s)(?:ssl)?password\s*=\s*(?:'((?:[^'\\]|\\.)*)'|(\S+))`)
)

// secrets holds lode's own credentials in each spelling that a program may print, longest first. Programs inherit
// them, since pgbench or a nested lode may need them, but nothing that is kept of their output has one.
type secrets []string

func (c Command) secrets() (s secrets) {
	add := func(secret string) {
		for line := range strings.Lines(secret) {
			line = strings.TrimSpace(line)
			encoded, _ := json.Marshal(line)
			s = append(s, line, string(encoded[1:len(encoded)-1]), strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(line),
				strings.ReplaceAll(line, `\`, `\\`), strings.ReplaceAll(line, `'`, `'\''`))
		}
	}
	for _, pair := range os.Environ() {
		if name, value, _ := strings.Cut(pair, "="); strings.ContainsAny(name[:min(1, len(name))], "LPT") && secretVariable().MatchString(name) {
			add(value)
		}
	}
	for _, address := range []string{os.Getenv("LODE_DB"), c.Database} {
		for _, match := range addressPassword().FindAllStringSubmatch(address, -1) {
			password := cmp.Or(match[1:]...)
			decoded, _ := url.PathUnescape(password)
			add(password)
			add(decoded)
		}
	}
	slices.SortFunc(s, func(a, b string) int { return cmp.Or(cmp.Compare(len(b), len(a)), strings.Compare(a, b)) })
	return slices.DeleteFunc(slices.Compact(s), func(secret string) bool { return secret == "" })
}

// isSecretName reports a name under which even a number is not to be kept.
func isSecretName(name string) bool {
	return strings.HasSuffix(strings.ToLower(name), "password") || secretVariable().MatchString(name)
}

func (s secrets) hide(text string) string {
	for _, secret := range s {
		text = strings.ReplaceAll(text, secret, hidden)
	}
	return text
}

// WithoutSecrets hides lode's secrets in a study's own text, such as an argument. A short one, which may be a
// word that is also there for another reason, is hidden only where it stands as a password.
func (c Command) WithoutSecrets(text string) string {
	const shortestUnique = 12
	for _, secret := range c.secrets() {
		switch {
		case !strings.Contains(text, secret):
		case len(secret) >= shortestUnique:
			text = strings.ReplaceAll(text, secret, hidden)
		default:
			quoted := regexp.QuoteMeta(strings.ToValidUTF8(secret, ""))
			text = regexp.MustCompile(`(://[^:/@\s]*:)`+quoted+`(@)|((?i:password|token)["']?\s*[=:]\s*["']?)`+quoted+`(\W|$)`).ReplaceAllString(text, "$1$3"+hidden+"$2$4")
		}
	}
	return text
}

// withoutCutEnd removes from the start of a text what may be the end of a secret.
func (s secrets) withoutCutEnd(text string) string {
	longest := 0
	for _, secret := range s {
		for i := 1; i < len(secret); i++ {
			if strings.HasPrefix(text, secret[i:]) {
				longest = max(longest, len(secret)-i)
			}
		}
	}
	return text[longest:]
}

// startsWithin reports whether a secret starts in text[:end], though it may go on beyond.
func (s secrets) startsWithin(text []byte, end int) bool {
	return slices.ContainsFunc(s, func(secret string) bool {
		at := bytes.Index(text, []byte(secret))
		return at >= 0 && at < end
	})
}

// excerpt quotes the start of a program's output, so that it cannot act on a terminal.
func (s secrets) excerpt(text string) string {
	const longest = 60
	for _, secret := range s { // The text may have been cut within a long one.
		if at := strings.Index(text, secret[:min(len(secret), longest)]); len(secret) > longest && at >= 0 {
			text = text[:at] + hidden
		}
	}
	if text = s.hide(text); len([]rune(text)) > longest {
		text = string([]rune(text)[:longest]) + "…"
	}
	return strconv.Quote(text)
}
