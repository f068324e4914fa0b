package script

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/file"

	"github.com/hindsight/hindsight/server/internal/terminal"
)

const (
	maxMessageBytes = 1024
	maxStackLines   = 10
)

// Error is a mistake in a script, or what it has thrown.
type Error struct {
	File         string
	Line, Column int // from 1; 0 if not known
	Message      string
	// Endless says that the script was interrupted. Its room cannot go on.
	Endless bool
	// Unreadable says that the script's own file could not be read.
	Unreadable bool

	stack []string
}

// Error returns one line that is safe to print, such as "rules.ts:12:5: TypeError: ...".
func (e *Error) Error() string {
	text := e.Message
	if len(text) > maxMessageBytes {
		text = text[:maxMessageBytes] + "..."
	}
	return terminal.Escape(e.place() + ": " + text)
}

// Stack returns the calls that led to a throw, from the innermost, such as "crown (rules.ts:40:7)".
func (e *Error) Stack() []string { return e.stack }

func (e *Error) place() string {
	if e.Line == 0 {
		return e.File
	}
	return fmt.Sprintf("%s:%d:%d", e.File, e.Line, e.Column)
}

// inSource reports whether a position is in one of the script's files, and not in what the runtime or the bundler adds.
func inSource(at file.Position) bool {
	return at.Line > 0 && !slices.Contains([]string{"", "bundle.js", "<eval>", preludeName}, at.Filename) &&
		!strings.HasPrefix(at.Filename, builtinNamespace+":")
}

func (p *Program) errorAt(at file.Position, message string) *Error {
	if !inSource(at) {
		return &Error{File: p.entry, Message: message}
	}
	name, err := url.PathUnescape(at.Filename)
	if err != nil {
		name = at.Filename
	}
	return &Error{File: beside(p.entry, strings.TrimPrefix(name, "./")), Line: at.Line, Column: at.Column + 1, Message: message}
}

// errorIn returns an error at the start of a function or class.
func (p *Program) errorIn(function goja.Value, message string) *Error {
	offset := strings.Index(p.code, function.String())
	if offset < 0 {
		return &Error{File: p.entry, Message: message}
	}
	return p.errorAt(p.file.Position(offset), message)
}

// errorFrom returns an error at the innermost of some frames that is the game's own, and not a package's.
func (p *Program) errorFrom(frames []goja.StackFrame, message string) *Error {
	e := &Error{File: p.entry, Message: message}
	var stack []string
	own := false
	for _, frame := range frames {
		if own && len(stack) == maxStackLines {
			break
		}
		if !inSource(frame.Position()) {
			continue
		}
		at := p.errorAt(frame.Position(), message)
		if len(stack) < maxStackLines {
			stack = append(stack, terminal.Escape(frame.FuncName()+" ("+at.place()+")"))
		}
		if !own {
			e = at
			own = !strings.Contains(frame.Position().Filename, "node_modules/")
		}
	}
	e.stack = stack
	return e
}

// explain makes an *Error of what goja returns.
func (rt *Runtime) explain(err error) *Error {
	if e, ok := errors.AsType[*goja.InterruptedError](err); ok {
		endless := rt.program.errorFrom(e.Stack(), rt.whyInterrupted(e.Value()))
		endless.Endless = true
		return endless
	}
	if e, ok := errors.AsType[*goja.StackOverflowError](err); ok {
		return rt.program.errorFrom(e.Stack(), fmt.Sprintf("endless recursion: calls are nested over %d deep", maxCallDepth))
	}
	if e, ok := errors.AsType[*goja.Exception](err); ok {
		return rt.program.errorFrom(e.Stack(), rt.withHint(rt.describeThrown(e.Value())))
	}
	return &Error{File: rt.program.entry, Message: err.Error()}
}

// describeThrown must be called while the runtime is watched, since a thrown value can have any toString.
func (rt *Runtime) describeThrown(thrown goja.Value) string {
	text, err := rt.helper("format")(nil, thrown)
	if err != nil {
		return "a value that cannot be printed was thrown"
	}
	return text.String()
}

var (
	notDefined = regexp.MustCompile(`^ReferenceError: (\w+) is not defined$`)
	noMember   = regexp.MustCompile(`^TypeError: Object has no member '(\w+)'$`)

	hostGlobals = strings.Fields(`
		fetch WebSocket XMLHttpRequest process require Buffer __dirname window document self navigator localStorage crypto
		TextEncoder TextDecoder URL URLSearchParams atob btoa Intl WebAssembly setImmediate requestAnimationFrame Deno Bun`)
)

func (rt *Runtime) withHint(message string) string {
	if strings.HasPrefix(message, "RangeError: match timeout after") {
		return fmt.Sprintf("RangeError: a regular expression has backtracked for %v. Look for nested repeats, as in (a+)+", maxMatchTime)
	}
	if found := notDefined.FindStringSubmatch(message); found != nil && slices.Contains(hostGlobals, found[1]) {
		return message + ": a script has the language's own globals, console and timers, and nothing of Node or a browser"
	}
	if found := noMember.FindStringSubmatch(message); found != nil {
		var names []string
		for _, m := range roomMethods() {
			names = append(names, m.name)
		}
		message = "TypeError: there is no method " + found[1]
		if meant := nearest(found[1], names); meant != "" && meant != found[1] {
			message += ". Did you mean room." + meant + "?"
		}
	}
	return message
}

// nearest returns the one of some names that a word may be a misspelling of, or "".
func nearest(word string, names []string) string {
	word = strings.ToLower(strings.ReplaceAll(word, "_", ""))
	best := ""
	least := min(len(word)/3, 2) + 1
	for _, name := range names {
		lower := strings.ToLower(name)
		edits := min(editDistance(word, lower), editDistance(word, "on"+lower), editDistance(word, "get"+lower))
		if edits < least {
			best = name
			least = edits
		}
	}
	return best
}

// editDistance counts the letters to add, drop, change or swap with a neighbour.
func editDistance(a, b string) int {
	rows := make([][]int, len(a)+1)
	for i := range rows {
		rows[i] = make([]int, len(b)+1)
		for j := range rows[i] {
			switch {
			case i == 0 || j == 0:
				rows[i][j] = i + j
			case a[i-1] == b[j-1]:
				rows[i][j] = rows[i-1][j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				rows[i][j] = 1 + min(rows[i-2][j-2], rows[i-1][j], rows[i][j-1])
			default:
				rows[i][j] = 1 + min(rows[i-1][j-1], rows[i-1][j], rows[i][j-1])
			}
		}
	}
	return rows[len(a)][len(b)]
}
