package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"github.com/hindsight/hindsight/docs/doctest"
)

const checkout = "../.."

var (
	commandEnd = regexp.MustCompile(`\$\(|[();#]| (\|\|?|&&?|>>?|<)( |$)`)
	shellWord  = regexp.MustCompile(`[^\s\[\]"']+`)
	flagWord   = regexp.MustCompile(`^--?[a-z][a-z0-9-]*`)
	lowerWord  = regexp.MustCompile(`^[a-z][a-z-]*$`)
)

// A commandLine is the words of one command in the docs, without quotes and the brackets of a synopsis.
type commandLine struct {
	doctest.Snippet
	words []string
}

func commandLines(t *testing.T) (commands []commandLine) {
	for _, snippet := range doctest.Snippets(t, checkout) {
		for _, line := range snippet.ShellLines() {
			for _, command := range commandEnd.Split(line.Text, -1) {
				if words := shellWord.FindAllString(command, -1); len(words) > 0 {
					commands = append(commands, commandLine{line, words})
				}
			}
		}
	}
	return commands
}

// commandsFrom returns a command and all beneath it.
func commandsFrom(command *kong.Node) []*kong.Node {
	all := []*kong.Node{command}
	for _, child := range command.Children {
		all = append(all, commandsFrom(child)...)
	}
	return all
}

func named(commands []*kong.Node, name string) *kong.Node {
	i := slices.IndexFunc(commands, func(command *kong.Node) bool { return command.Name == name })
	if i < 0 {
		return nil
	}
	return commands[i]
}

// takes reports whether a command, or one beneath it, has a flag such as --json or -n.
func takes(command *kong.Node, word string) bool {
	for _, node := range commandsFrom(command) {
		for _, flag := range slices.Concat(node.AllFlags(true)...) {
			negated := flag.Tag.Negatable != "" && word == "--no-"+flag.Name
			if word == "--"+flag.Name || word == "-"+string(flag.Short) || negated {
				return true
			}
		}
	}
	return false
}

// invocation returns the command that a line starts from and the words after it, or nil if the line is not for this program.
func (c commandLine) invocation(program *kong.Node) (*kong.Node, []string) {
	first := c.words[0]
	for i, word := range c.words {
		// Before the program may come a variable, or a label as in "runs: hindsight serve".
		starts := i == 0 || strings.Contains(c.words[i-1], "=") || strings.HasSuffix(c.words[i-1], ":")
		if starts && filepath.Base(word) == program.Name && !strings.Contains(word, "cmd/") {
			return program, c.words[i+1:]
		}
	}
	switch {
	case first == "make": // its FLAGS are the program's
		return program, slices.DeleteFunc(slices.Clone(c.words), func(word string) bool { return !strings.HasPrefix(word, "--") })
	case c.Fenced:
		return nil, nil
	case strings.HasPrefix(first, "--") || first == "COMMAND":
		return program, c.words
	case c.Path == filepath.FromSlash("docs/protocol.md"): // where `game text` is a field and its type
		return nil, nil
	case named(program.Children, first) != nil:
		return program, c.words
	}
	// Prose also leaves out the first command, as in `hitreg --rtt 100ms`.
	for _, command := range commandsFrom(program) {
		if command.Name == first && len(c.words) > 1 && flagWord.MatchString(c.words[1]) {
			return command.Parent, c.words
		}
	}
	return nil, nil
}

func TestTheCommandsAndFlagsInTheDocsExist(t *testing.T) {
	program := newParser(App{}).Model.Node
	checked := 0
	for _, line := range commandLines(t) {
		command, words := line.invocation(program)
		if command == nil {
			continue
		}
		checked++
		for len(words) > 0 && len(command.Children) > 0 && lowerWord.MatchString(words[0]) {
			child := named(command.Children, words[0])
			if child == nil {
				t.Errorf("%s: %s has no command %q", line.Place(), command.FullPath(), words[0])
				break
			}
			command = child
			words = words[1:]
		}
		for _, word := range words {
			if flag := flagWord.FindString(word); flag != "" && !takes(command, flag) {
				t.Errorf("%s: %s has no flag %s", line.Place(), command.FullPath(), flag)
			}
		}
	}
	if checked == 0 {
		t.Error("found no commands")
	}
}

func fileText(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestTheMakeTargetsInTheDocsExist(t *testing.T) {
	makefile := fileText(t, filepath.Join(checkout, "Makefile"))
	checked := 0
	for _, line := range commandLines(t) {
		if line.words[0] != "make" {
			continue
		}
		for _, word := range line.words[1:] {
			checked++
			if variable, _, assigns := strings.Cut(word, "="); assigns {
				if !strings.Contains(makefile, variable) {
					t.Errorf("%s: the Makefile does not use %s", line.Place(), variable)
				}
				break // the rest is its value
			}
			if !strings.Contains(makefile, "\n"+word+":") {
				t.Errorf("%s: the Makefile has no target %q", line.Place(), word)
			}
		}
	}
	if checked == 0 {
		t.Error("found no targets")
	}
}

func TestTheVariablesInTheDocsAreRead(t *testing.T) {
	read := []string{adminTokenVariable, resultsSecretVariable, agonesPort}
	for _, command := range commandsFrom(newParser(App{}).Model.Node) {
		for _, flag := range command.Flags {
			read = append(read, flag.Envs...)
		}
	}
	files, _ := filepath.Glob(filepath.Join(checkout, "docs/deploy/*")) // it fails only for a malformed pattern
	for _, page := range doctest.Pages(t, checkout) {
		files = append(files, filepath.Join(checkout, page.Path))
	}
	variable := regexp.MustCompile(`\b(HINDSIGHT|AGONES)_\w+`)
	checked := 0
	for _, file := range files {
		for _, name := range variable.FindAllString(fileText(t, file), -1) {
			checked++
			if !slices.Contains(read, name) {
				t.Errorf("%s: the program does not read %s", file, name)
			}
		}
	}
	if checked == 0 {
		t.Error("found no variables")
	}
}
