package scripttest

import (
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/dop251/goja"
	"github.com/evanw/esbuild/pkg/api"

	"github.com/hindsight/hindsight/client/web"
)

const (
	moduleName = "hindsight/test"
	// kitFile is that module's file in a stack. For its prefix, package script leaves it out of errors.
	kitFile = "builtin:" + moduleName
)

// kitProgram returns the code of src. Its value is a function that takes the Host of host.ts, and returns the exports of index.ts.
var kitProgram = sync.OnceValues(func() (*goja.Program, error) {
	built := api.Build(api.BuildOptions{
		EntryPoints: []string{"internal/scripttest/src/index.js"},
		Bundle:      true,
		Format:      api.FormatIIFE,
		GlobalName:  "kit",
		Target:      api.ES2022,
		Plugins:     []api.Plugin{{Name: "embedded", Setup: readEmbedded}},
	})
	if len(built.Errors) > 0 {
		return nil, fmt.Errorf("building %s: %s", moduleName, built.Errors[0].Text)
	}
	return goja.Compile(kitFile, "(function (host) {"+string(built.OutputFiles[0].Contents)+"return kit;})", true)
})

// readEmbedded has esbuild find files by their paths in the repository, and read them from the program.
func readEmbedded(build api.PluginBuild) {
	build.OnResolve(api.OnResolveOptions{Filter: ".*"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		name := args.Path
		if args.Kind != api.ResolveEntryPoint {
			name = path.Join(path.Dir(args.Importer), name)
		}
		return api.OnResolveResult{Path: strings.TrimSuffix(name, ".js") + ".ts", Namespace: "embedded"}, nil
	})
	build.OnLoad(api.OnLoadOptions{Filter: ".*"}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		files := fs.FS(source)
		name, isOwn := strings.CutPrefix(args.Path, "internal/scripttest/")
		if !isOwn {
			files = web.ReaderSource()
			name = strings.TrimPrefix(args.Path, "client/web/")
		}
		text, err := fs.ReadFile(files, name)
		return api.OnLoadResult{Contents: new(string(text)), Loader: api.LoaderTS}, err
	})
}
