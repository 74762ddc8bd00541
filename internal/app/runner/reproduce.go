package runner

import (
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/lode/lode/internal/app/lazy"
)

var (
	shellSafe     = lazy.Pattern(`^[\w@%+:,./-][\w@%+=:,./-]*$`)
	shellVariable = lazy.Pattern(`^[A-Za-z_]\w*=`)
	// PowerShell passes names, flags and plain numbers on as they are. It would split a flag at a dot or a colon.
	powerShellName  = lazy.Pattern(`^[A-Za-z_][\w.:/\\-]*$`)
	powerShellPlain = lazy.Pattern(`^(--?[A-Za-z][\w-]*|\d+(\.\d+)?)$`)
)

// powerShellKeywords do not name a program at the start of a line.
const powerShellKeywords = `assembly base begin break catch class clean command configuration continue data default define do dynamickeyword dynamicparam else
	elseif end enum exit filter finally for foreach from function hidden if in inlinescript interface module namespace parallel param
	private process public return sequence static switch throw trap try type until using var while workflow`

// Reproduce returns a line that runs the attempt again from the current folder:
// for a POSIX shell or, on Windows, for PowerShell.
func (c Command) Reproduce(attempt Attempt) string { return c.line(attempt, c.needsVariables(attempt)) }

// ReproduceSetup is like [Command.Reproduce] for Setup, which must not be empty.
func (c Command) ReproduceSetup(attempt Attempt) string {
	setup := c.beside()
	setup.Args = c.Setup
	return setup.line(attempt, c.needsVariables(attempt) || setup.mentionsVariables())
}

// Shareable returns the command without the variables that carry no parameter, since those may be secrets.
func (c Command) Shareable() Command {
	c.Env = maps.Clone(c.Env)
	maps.DeleteFunc(c.Env, func(_, value string) bool {
		return !slices.ContainsFunc(c.Parameters, func(name string) bool { return hasPlaceholder(value, name) })
	})
	return c
}

func (c Command) line(attempt Attempt, withVariables bool) string {
	args, env := c.expand(attempt)
	if withVariables {
		env = append(env, c.variables(attempt)...)
	}
	dir := c.Dir
	if isCurrentFolder(dir) {
		dir = ""
	}
	if runtime.GOOS == "windows" {
		return powerShellLine(dir, env, args)
	}
	return posixLine(dir, env, args)
}

// needsVariables reports whether the command shows signs of reading lode's own
// variables: it names one, or some parameter has no other way to reach it.
func (c Command) needsVariables(attempt Attempt) bool {
	text := strings.Join(c.texts(), "\n")
	for name := range attempt.Params {
		if !hasPlaceholder(text, name) && !hasPlaceholder(strings.Join(c.Setup, "\n"), name) && !c.inTemplates(name) {
			return true
		}
	}
	return c.mentionsVariables()
}

func (c Command) mentionsVariables() bool {
	return strings.Contains(strings.Join(c.texts(), "\n"), "LODE_")
}

// Unused returns the parameters that have no placeholder in the arguments or the variables.
func (c Command) Unused() []string {
	text := strings.Join(c.texts(), "\n")
	return slices.DeleteFunc(slices.Clone(c.Parameters), func(name string) bool { return hasPlaceholder(text, name) || c.inTemplates(name) })
}

func isCurrentFolder(dir string) bool {
	here, hereErr := os.Stat(".")
	there, thereErr := os.Stat(dir)
	return hereErr == nil && thereErr == nil && os.SameFile(here, there)
}

func posixLine(dir string, env, args []string) string {
	var words []string
	if dir != "" {
		if strings.HasPrefix(dir, "-") {
			dir = "./" + dir
		}
		words = append(words, "cd", posixWord(filepath.ToSlash(dir)), "&&")
	}
	// A shell assigns only to identifiers; env(1) takes any name.
	assignable := !slices.ContainsFunc(env, func(pair string) bool { return !shellVariable().MatchString(pair) })
	if !assignable {
		words = append(words, "env", "--")
	}
	for _, pair := range env {
		if name, value, _ := strings.Cut(pair, "="); assignable {
			words = append(words, name+"="+posixWord(value))
		} else {
			words = append(words, posixWord(pair))
		}
	}
	for i, arg := range args {
		if i == 0 && (shellVariable().MatchString(arg) || arg == "time") { // an assignment or a keyword, if bare
			words = append(words, posixQuote(arg))
		} else {
			words = append(words, posixWord(arg))
		}
	}
	return strings.Join(words, " ")
}

func posixWord(text string) string {
	if shellSafe().MatchString(text) {
		return text
	}
	return posixQuote(text)
}

func posixQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// powerShellLine quotes only what it must, so that a plain line also serves cmd.exe.
func powerShellLine(dir string, env, args []string) string {
	// PowerShell takes the typographic single quotes for the plain one.
	doubled := strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛")
	quote := func(text string) string { return "'" + doubled.Replace(text) + "'" }
	var line strings.Builder
	if dir != "" {
		line.WriteString("Set-Location -LiteralPath " + quote(dir) + "; ")
	}
	for _, pair := range env {
		name, value, _ := strings.Cut(pair, "=")
		line.WriteString("${env:" + strings.NewReplacer("`", "``", "{", "`{", "}", "`}").Replace(name) + "}=" + quote(value) + "; ")
	}
	words := slices.Clone(args)
	for i, arg := range args {
		switch isName := powerShellName().MatchString(arg); {
		case i == 0 && (!isName || slices.Contains(strings.Fields(powerShellKeywords), strings.ToLower(arg))):
			words[i] = "& " + quote(arg)
		case !isName && !powerShellPlain().MatchString(arg):
			words[i] = quote(arg)
		}
	}
	return line.String() + strings.Join(words, " ")
}
