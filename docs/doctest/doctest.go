// Package doctest reads the user docs, for the tests that check them against the code.
package doctest

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// Page is one Markdown file.
type Page struct {
	Path     string // from the top of the checkout
	Snippets []Snippet
}

// Snippet is a fenced block, or a span of code within prose.
type Snippet struct {
	Path     string
	Line     int // where Text starts
	Fenced   bool
	Language string // the first word after the fence
	// File, if set, is the file that a block quotes, from the top of the checkout. The page
	// gives it from its own folder, after the language, as in file=examples/hill/rules.go.
	File string
	Text string
}

// Place returns the snippet's file and line.
func (s Snippet) Place() string { return fmt.Sprintf("%s:%d", s.Path, s.Line) }

// Pages returns the user docs of the checkout at root. The changelog is not among
// them, since it also names what is gone.
func Pages(t *testing.T, root string) []Page {
	t.Helper()
	var pages []Page
	for _, pattern := range []string{"README.md", "docs/*.md", "client/web/README.md"} {
		files, _ := filepath.Glob(filepath.Join(root, pattern)) // it fails only for a malformed pattern
		if len(files) == 0 {
			t.Fatalf("no file matches %s", pattern)
		}
		for _, file := range files {
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			page, err := parse(filepath.Join(filepath.Dir(pattern), filepath.Base(file)), string(text))
			if err != nil {
				t.Fatal(err)
			}
			pages = append(pages, page)
		}
	}
	return pages
}

var (
	fenced = regexp.MustCompile("(?ms)^ *```(\\w*)(?: file=(\\S+))?[^\n`]*\n(.*?)^ *```$")
	span   = regexp.MustCompile("`([^`]+)`")
	// These are Markdown's other ways to write a block, which no test would see.
	otherBlock = regexp.MustCompile("```|~~~|<pre|<code|\n\n(    |\t)[ \t]*[^ \t\n*-]")
)

func parse(path, text string) (Page, error) {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	lineAt := func(offset int) int { return 1 + strings.Count(text[:offset], "\n") }
	page := Page{Path: path}
	for start := 0; start < len(text); {
		block := fenced.FindStringSubmatchIndex(text[start:])
		prose := text[start:]
		if block != nil {
			prose = prose[:block[0]]
		}
		if at := otherBlock.FindStringIndex(prose); at != nil {
			return page, fmt.Errorf("%s:%d: write a block between two lines of three backticks", path, lineAt(start+at[1]))
		}
		for _, at := range span.FindAllStringSubmatchIndex(prose, -1) {
			code := strings.ReplaceAll(prose[at[2]:at[3]], "\n", " ")
			page.Snippets = append(page.Snippets, Snippet{Path: path, Line: lineAt(start + at[2]), Text: code})
		}
		if block == nil {
			break
		}
		snippet := Snippet{
			Path:     path,
			Line:     lineAt(start + block[6]),
			Fenced:   true,
			Language: text[start+block[2] : start+block[3]],
			Text:     text[start+block[6] : start+block[7]],
		}
		if block[4] >= 0 {
			snippet.File = filepath.Join(filepath.Dir(path), text[start+block[4]:start+block[5]])
		}
		page.Snippets = append(page.Snippets, snippet)
		start += block[1]
	}
	return page, nil
}

// Snippets returns those of all the pages.
func Snippets(t *testing.T, root string) []Snippet {
	t.Helper()
	var snippets []Snippet
	for _, page := range Pages(t, root) {
		snippets = append(snippets, page.Snippets...)
	}
	return snippets
}

// ShellLines returns the command lines of a snippet: a span as it is, and the lines
// of a shell block without prompts and output. A continued line counts as one.
func (s Snippet) ShellLines() []Snippet {
	if !s.Fenced {
		return []Snippet{s}
	}
	if s.Language != "sh" && s.Language != "console" {
		return nil
	}
	var lines []Snippet
	next := s.Line
	for _, text := range logicalLine.FindAllString(s.Text, -1) {
		line := s
		line.Line = next
		next += strings.Count(text, "\n")
		command, prompted := strings.CutPrefix(strings.TrimSpace(text), "$ ")
		line.Text = strings.ReplaceAll(command, "\\\n", " ")
		if prompted || s.Language == "sh" {
			lines = append(lines, line)
		}
	}
	return lines
}

var logicalLine = regexp.MustCompile(`(?:\\\n|.)*\n`)
