package cli

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/wire"
)

// release is the version of the program, the Go module and the SDK alike.
const release = "1.0.0"

// version says what a report of a fault needs to know of this program.
func version() string {
	build := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		build = info.Main.Version // a tag or a commit, if the build knew one
	}
	return fmt.Sprintf("hindsight %s, protocol %d, simulation %d, build %s, %s %s/%s",
		release, wire.Version, sim.Revision, build, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
