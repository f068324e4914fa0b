package cli

import (
	"os"
	"strings"

	"github.com/alecthomas/kong"
)

const (
	variablePrefix     = "HINDSIGHT_"
	adminTokenVariable = variablePrefix + "ADMIN_TOKEN"
	byteOrderMark      = "\ufeff" // which some editors put before a file's first name
)

// nameVariables lets the environment set each flag of a command. Only those of serve go without
// their command's name, so that a server's settings reach nothing else that runs beside it.
func nameVariables(k *kong.Kong) error {
	for _, command := range k.Model.Leaves(false) {
		scope := command.Name + "_"
		if command.Parent.Type == kong.CommandNode {
			scope = command.Parent.Name + "_" + scope
		}
		for _, flag := range command.Flags {
			if !flag.Hidden {
				name := strings.ReplaceAll(strings.TrimPrefix(scope, "serve_")+flag.Name, "-", "_")
				flag.Envs = []string{variablePrefix + strings.ToUpper(name)}
				flag.Tag.Envs = flag.Envs
			}
		}
	}
	return nil
}

// cleanEnvironment undoes what an environment file adds to its values. One that was saved
// with CRLF leaves a carriage return on each, also on those that name a folder or a proxy.
// The program's own variables lose all white space around them. They count as unset if that
// leaves nothing, as it does where a compose file has no value.
func cleanEnvironment() {
	for _, setting := range os.Environ() {
		written, raw, _ := strings.Cut(setting, "=")
		name := strings.TrimPrefix(written, byteOrderMark)
		own := strings.HasPrefix(name, variablePrefix) || name == agonesPort
		value := strings.TrimRight(raw, "\r")
		if own {
			value = strings.TrimSpace(value)
		}
		// These fail only for a name that no program can read.
		if own && value == "" {
			_ = os.Unsetenv(name)
		} else if name != written || value != raw {
			_ = os.Setenv(name, value)
		}
	}
}
