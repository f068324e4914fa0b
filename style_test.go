package hindsight_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// crowdedLines returns the places in a file that do more than one thing in a line.
func crowdedLines(t *testing.T, path string, source any) (found []string) {
	t.Helper()
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, path, source, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	report := func(at ast.Node, advice string) {
		found = append(found, fmt.Sprintf("%s: %s", files.Position(at.Pos()), advice))
	}
	for node := range ast.Preorder(file) {
		var init ast.Stmt
		switch n := node.(type) {
		case *ast.IfStmt:
			init = n.Init
		case *ast.SwitchStmt:
			init = n.Init
		case *ast.TypeSwitchStmt:
			init = n.Init
		case *ast.AssignStmt:
			if len(n.Rhs) > 2 {
				report(n, "give each value a line of its own, or make them a struct")
			}
		}
		if init != nil && !declaresOneValue(init) {
			report(init, "a condition may declare one value and nothing else: move this to the line before")
		}
	}
	return found
}

func declaresOneValue(statement ast.Stmt) bool {
	assignment, ok := statement.(*ast.AssignStmt)
	return ok && assignment.Tok == token.DEFINE && len(assignment.Rhs) == 1
}

func TestEachLineDoesOneThing(t *testing.T) {
	const sample = `package p
		func f() {
			if v, ok := m[k]; ok {}
			if mu.Unlock(); full {}
			switch n++; n {}
			if a, b := x(), y(); a > b {}
			a, b, c = 1, 2, 3
		}`
	if found := crowdedLines(t, "sample.go", sample); len(found) != 4 {
		t.Fatalf("the check should find the sample's last four lines, and finds %q", found)
	}

	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{".git", "bin", "dist", "node_modules", "testdata"}, entry.Name()):
			return filepath.SkipDir
		case strings.HasSuffix(path, ".go"):
			for _, place := range crowdedLines(t, path, nil) {
				t.Error(place)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
