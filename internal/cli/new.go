package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"unicode"

	"github.com/hindsight/hindsight/client/web"
	"github.com/hindsight/hindsight/internal/project"
	"github.com/hindsight/hindsight/server/room"
)

type newCmd struct {
	Folder  string `arg:"" name:"dir" help:"The project's folder, which is made if it is missing."`
	From    string `xor:"from" placeholder:"NAME|FILE" help:"Start from deathmatch, teams, coop, ctf, or a game file."`
	Go      bool   `xor:"go" help:"Write the rules in Go, in place of TypeScript."`
	Refresh bool   `xor:"from,go" help:"Only update a project's types and SDK, as after an upgrade."`
}

func (c *newCmd) Run(con console) error {
	if c.Refresh {
		return c.refresh(con)
	}
	build, _ := debug.ReadBuildInfo()
	program, _ := os.Executable() // if it is unknown, the current folder is searched
	made, err := project.Create(project.Options{
		Folder: c.Folder,
		From:   c.From,
		Go:     c.Go,
		Module: project.FindModule(build, program),
		Site:   web.Site(),
		Load:   con.app.Load,
	})
	if err != nil {
		return err
	}
	warn(con, made.Notes)
	_, err = fmt.Fprint(con.out, c.nextSteps(os.Args[0], opponents(&made.Game)))
	return err
}

func (c *newCmd) refresh(con console) error {
	changed, err := project.Refresh(c.Folder, web.Site())
	for _, path := range changed {
		_, _ = fmt.Fprintln(con.out, "wrote", path)
	}
	if err == nil && len(changed) == 0 {
		_, err = fmt.Fprintln(con.out, "The project is up to date.")
	}
	return err
}

// opponents returns the flag that gives a game bots, unless it fills its own seats or has too few.
func opponents(cfg *room.Config) string {
	const bots = 3
	if cfg.Fill > 0 || cfg.Capacity > 0 && cfg.Capacity <= bots {
		return ""
	}
	return fmt.Sprint(" --bots ", bots)
}

// nextSteps returns commands that work in the current folder, with the program as it was called.
func (c *newCmd) nextSteps(program, serveFlags string) string {
	folder := notAFlag(filepath.Clean(c.Folder))
	in := func(name string) string { return shellQuoted(notAFlag(filepath.Join(folder, name))) }
	play := []string{shellQuoted(program) + " serve --game " + in(project.GameFile) + serveFlags}
	test := shellQuoted(program) + " game test " + in(project.GameFile)
	if c.Go {
		play = []string{"go -C " + shellQuoted(folder) + " mod tidy", "go -C " + shellQuoted(folder) + " run . serve" + serveFlags}
		test = "go -C " + shellQuoted(folder) + " test ."
	}
	return fmt.Sprintf(`Wrote a project in %s.

Serve it, and open the playground's link:
  %s

Test its rules:
  %s

With Node, play it in its own client while the server runs:
  cd %s
  npm install
  npm run dev
`, shellQuoted(folder), strings.Join(play, "\n  "), test, in("client"))
}

func notAFlag(path string) string {
	if strings.HasPrefix(path, "-") {
		return "." + string(filepath.Separator) + path
	}
	return path
}

var plainWord = regexp.MustCompile(`^[\pL\pN_./:@+-]+$`)

// shellQuoted returns a path as a shell takes it. What a terminal would act on is escaped, as bash and zsh read it.
func shellQuoted(path string) string {
	switch {
	case plainWord.MatchString(filepath.ToSlash(path)):
		return path
	case strings.ContainsFunc(path, func(r rune) bool { return !unicode.IsGraphic(r) }):
		escaped := strconv.QuoteToGraphic(path)
		return "$'" + strings.ReplaceAll(escaped[1:len(escaped)-1], "'", `\'`) + "'"
	case runtime.GOOS == "windows":
		return `"` + path + `"`
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}
