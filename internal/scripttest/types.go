package scripttest

import (
	"embed"
	"io/fs"
	"regexp"
	"strings"

	"github.com/hindsight/hindsight/client/web"
)

// TypesFile is the name under which a project keeps [Types].
const TypesFile = "hindsight-test.d.ts"

//go:embed src
var source embed.FS

// Types returns the declaration of the module "hindsight/test". It needs that of "hindsight" beside it.
func Types() string {
	api := strings.ReplaceAll(mustRead(source, "src/api.d.ts"), `"./client.js"`, `"hindsight/test/client"`)

	// The SDK's types, but for its header, and with the few that it keeps in another file.
	_, generated, _ := strings.Cut(mustRead(web.ReaderSource(), "src/generated/types.ts"), "\n\n")
	converted := regexp.MustCompile(`(?m)^/\*\* .*\nexport type .*\n`).FindAllString(mustRead(web.ReaderSource(), "src/convert.ts"), -1)
	client := strings.ReplaceAll(generated, "convert.", "") + "\n" + strings.Join(converted, "\n")

	return "// Written by hindsight. It declares what a *.test.ts file can import.\n\n" +
		declareModule("hindsight/test", api) + "\n" + declareModule("hindsight/test/client", client)
}

func declareModule(name, body string) string {
	return `declare module "` + name + "\" {\n" + regexp.MustCompile(`(?m)^.`).ReplaceAllString(body, "  $0") + "}\n"
}

// mustRead is for files that are embedded.
func mustRead(files fs.FS, name string) string {
	text, err := fs.ReadFile(files, name)
	if err != nil {
		panic(err)
	}
	return string(text)
}
