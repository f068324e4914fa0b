package game

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"github.com/hindsight/hindsight/server/internal/terminal"
)

// commonMistakes are the usual reasons for a line not being TOML. The parser names only the
// byte at which it stopped.
var commonMistakes = []struct {
	line   *regexp.Regexp
	advice string
}{
	{regexp.MustCompile(`^(//|;|--|/\*)`), "a comment starts with #"},
	{regexp.MustCompile(`^[\w.]+\s*:`), "write key = value"},
	{regexp.MustCompile(`^[^"'#]*[“”„‘’]`), "use straight quotes, not curly ones"},
	{regexp.MustCompile(`^[^"'#]*[\x{a0}\x{2000}-\x{200f}\x{202f}\x{3000}\x{feff}]`), "use plain spaces"},
	{regexp.MustCompile(`^[^#]*"[^"#]*\\`), backslashAdvice},
	{regexp.MustCompile(`^[^"'#]*=\s*(True|TRUE|False|FALSE|yes|no|on|off)\s*(#|$)`), "write true or false"},
	{regexp.MustCompile(`^[^"'#]*=\s*-?\d+,\d+\s*(#|$)`), "write a number as 0.5 or 1000, without a comma"},
	{regexp.MustCompile(`^[^"'#]*([=\[,]\s*-?\.\d|\d\.\s*([,\]}#]|$))`), "a decimal point needs a digit on each side"},
	{regexp.MustCompile(`^[^"'#]*=\s*[\d.]+\s*[a-df-zA-DF-Z°%]`), `a number has no unit, and a duration goes in quotes, such as "100ms"`},
	{regexp.MustCompile(`^[\w.]+\s*=\s*\pL[^"']*$`), "text goes in quotes"},
}

const backslashAdvice = `a backslash in "quotes" starts an escape: write a path with /`

// syntaxError describes a file that is not TOML. It shows the line, since there may be no key.
func (d *document) syntaxError(err error) error {
	problem := terminal.Escape(strings.TrimPrefix(err.Error(), "toml: "))
	syntax, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return fmt.Errorf("%s: %.200s", d.name, problem)
	}
	number, _ := syntax.Position()
	lines := strings.Split(string(d.text), "\n")
	line := strings.Trim(lines[min(number, len(lines))-1], " \t\r")
	switch {
	case !utf8.ValidString(line) || strings.Contains(line, "\x00"):
		return fmt.Errorf("%s:%d: this is not UTF-8 text: save the file as UTF-8", d.name, number)
	case strings.Contains(problem, "already"): // the line itself is good
	default:
		for _, mistake := range commonMistakes {
			if mistake.line.MatchString(line) {
				problem = mistake.advice
				break
			}
		}
	}
	return fmt.Errorf("%s:%d: `%.60s`: %.200s", d.name, number, terminal.Escape(line), problem)
}
