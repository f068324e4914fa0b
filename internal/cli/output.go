package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"text/tabwriter"
	"time"

	"github.com/schollz/progressbar/v3"
)

// row is one line of a table for people.
type row struct{ label, value string }

func line(label, format string, args ...any) row { return row{label, fmt.Sprintf(format, args...)} }

// show prints a result: as one JSON object, or else as a table.
func show(out io.Writer, asJSON bool, object any, table ...row) error {
	if asJSON {
		return json.NewEncoder(out).Encode(object)
	}
	columns := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, r := range table {
		_, _ = fmt.Fprintf(columns, "%s\t%s\n", r.label, r.value) // Flush reports an error
	}
	return columns.Flush()
}

// progress returns a bar that clears itself when it is finished. Programs get none.
func progress(con console, asJSON bool, what string, total int) *progressbar.ProgressBar {
	return progressbar.NewOptions(total,
		progressbar.OptionSetWriter(con.err),
		progressbar.OptionSetVisibility(con.terminal && !asJSON),
		progressbar.OptionSetDescription(what),
		progressbar.OptionShowCount(),
		progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionClearOnFinish(),
	)
}
