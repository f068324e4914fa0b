package cli

import "github.com/alecthomas/kong"

// longHelp returns the help texts that are too long for their flags' tags, which name them as ${name}.
func longHelp() kong.Vars {
	return kong.Vars{
		"alg_help":       "Ed25519 (the default), or ES256 for a library without it, such as jsonwebtoken.",
		"colyseus_help":  "Also measure the Colyseus room in this folder: bench/colyseus, after npm ci.",
		"state_help":     "Where to save bans, used tickets and results (default $XDG_STATE_HOME/hindsight, or ~/.local/state/hindsight).",
		"tls_cert_help":  "A certificate chain in PEM, read again when it changes. Without one the server makes its own.",
		"transport_help": "How to connect (default auto: WebSocket if UDP does not answer).",
		"result_help": "Only these results or findings: hit, kill, healed, miss, blocked, gone, spared, deferred, refused, clamped, stalled, " +
			"pierced, bounced, unseen, allowance, settled, rejected, dropped, confirmed, overclaimed, disputed, or a reason such as too_late.",
	}
}
