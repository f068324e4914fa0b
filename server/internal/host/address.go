package host

import (
	"net/netip"

	"github.com/hindsight/hindsight/server/internal/limit"
)

// AddressOf returns the [room.Hold.Address] by which a room knows the clients that come from a peer.
func AddressOf(peer netip.Addr) string { return limit.CallerSubnet(peer).String() }
