package generate

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
)

const modulePath = "github.com/hindsight/hindsight/"

// declaration is what the source says of a type, field or function, and reflection does not.
type declaration struct {
	doc             string
	params, results []string
}

// source reads the module's packages as they are asked for.
type source struct {
	root     string
	packages map[string]map[string]declaration // by import path, and then by "Name" or "Type.Member"
}

func (s *source) find(pkg, name string) declaration {
	if s.packages[pkg] == nil {
		s.packages[pkg] = readPackage(filepath.Join(s.root, strings.TrimPrefix(pkg, modulePath)))
	}
	return s.packages[pkg][name]
}

// member returns the declaration of a field or method.
func (s *source) member(t reflect.Type, name string) declaration {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return s.find(t.PkgPath(), t.Name()+"."+name)
}

func readPackage(folder string) map[string]declaration {
	found := map[string]declaration{}
	paths, _ := filepath.Glob(filepath.Join(folder, "*.go"))
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			panic(err)
		}
		for _, decl := range file.Decls {
			switch d := decl.(type) {
			case *ast.FuncDecl:
				found[receiverPrefix(d)+d.Name.Name] = declared(d.Doc, d.Type)
			case *ast.GenDecl:
				readTypes(found, d)
			}
		}
	}
	return found
}

func receiverPrefix(d *ast.FuncDecl) string {
	if d.Recv == nil {
		return ""
	}
	return strings.TrimPrefix(types.ExprString(d.Recv.List[0].Type), "*") + "."
}

func readTypes(found map[string]declaration, d *ast.GenDecl) {
	for _, spec := range d.Specs {
		t, ok := spec.(*ast.TypeSpec)
		if !ok {
			continue
		}
		found[t.Name.Name] = declared(cmp.Or(t.Doc, d.Doc), t.Type)
		var members []*ast.Field
		switch body := t.Type.(type) {
		case *ast.StructType:
			members = body.Fields.List
		case *ast.InterfaceType:
			members = body.Methods.List
		}
		for _, member := range members {
			for _, name := range member.Names {
				found[t.Name.Name+"."+name.Name] = declared(cmp.Or(member.Doc, member.Comment), member.Type)
			}
		}
	}
}

func declared(doc *ast.CommentGroup, of ast.Expr) declaration {
	d := declaration{doc: strings.TrimSpace(doc.Text())}
	if signature, ok := of.(*ast.FuncType); ok {
		d.params = namesIn(signature.Params)
		d.results = namesIn(signature.Results)
	}
	return d
}

func namesIn(list *ast.FieldList) (names []string) {
	if list == nil {
		return nil
	}
	for _, field := range list.List {
		for _, name := range field.Names {
			names = append(names, name.Name)
		}
	}
	return names
}

// lowerCamel returns a Go name as scripts have it: PlayerID is playerId.
func lowerCamel(name string) string {
	name = strings.ReplaceAll(name, "ID", "Id")
	return strings.ToLower(name[:1]) + name[1:]
}

var (
	docLink  = regexp.MustCompile(`\[(?:[a-z]+\.)?(?:([A-Z]\w*)\.)?([A-Z]\w*)\]`)
	goIdioms = strings.NewReplacer(
		"[sim.Nobody]", "null", "sim.Nobody", "null", "be Nobody", "be null", "or Nobody", "or null", "sim.NoEntity", "null",
		"sim.NoTeam", "NoTeam", " The caller must not change them.", "", " The caller must not change it.", "", "It panics", "It throws",
		"an index into the game's ", "the name of one of the game's ", "index into the game's ", "the name of one of the game's ",
		"indexes into the game's ", "names of the game's ", "or false if", "or null if", "the button sim.Fire", `the button "fire"`,
		" yields ", " returns ", "If there is none, the value is not [sim.Value.Known].", "It throws if there is none.",
		"[Hooks.Failed] hears of", "It throws for", "It fails if", "It returns null if", "*/", "* /",
		"rules embed", "rules extend", "that embed", "that extend",
		"makes the mode a [room.Respawner].", "returns how long the dead wait at most. Killcams are shortened to fit. It is asked once.",
		" The game needs the flags that [CheckFlags] describes.", "",
	)
)

// comment returns a Go comment as one of TypeScript. goName is what it is about.
func comment(indent, goName, doc string) string {
	if doc == "" {
		return ""
	}
	doc = goIdioms.Replace(strings.Join(strings.Fields(doc), " "))
	doc = docLink.ReplaceAllStringFunc(doc, func(link string) string {
		parts := docLink.FindStringSubmatch(link)
		if parts[1] == "" {
			return "`" + parts[2] + "`"
		}
		return "`" + parts[1] + "." + lowerCamel(parts[2]) + "`"
	})
	if rest, ok := strings.CutPrefix(doc, goName+" "); ok {
		doc = strings.TrimPrefix(strings.TrimPrefix(rest, "is "), "are ")
		doc = strings.ToUpper(doc[:1]) + doc[1:]
	}
	const width = 120
	var lines []string
	for word := range strings.FieldsSeq(doc) {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+len(word) < width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	if len(lines) == 1 {
		return indent + "/** " + lines[0] + " */\n"
	}
	return indent + "/**\n" + indent + " * " + strings.Join(lines, "\n"+indent+" * ") + "\n" + indent + " */\n"
}
