package server

import (
	"context"
	"errors"
	"net/netip"
	"time"

	"github.com/hindsight/hindsight/server/internal/bans"
	"github.com/hindsight/hindsight/server/internal/web"
)

// Ban keeps a player or an address out of every room, until it ends or is lifted.
// It has one of Player and Address.
type Ban struct {
	Player  string     `json:"player,omitempty"` // as a ticket names it
	Address netip.Addr `json:"address,omitzero"` // of IPv6, its whole /64
	Reason  string     `json:"reason"`           // which the player is told
	Until   time.Time  `json:"until,omitzero"`   // zero for no end
}

// Ban adds or replaces a ban, saves it in the state folder, and kicks those whom it covers.
// If the error is [ErrNotSaved], the ban is in force all the same, and the server keeps trying to save it.
// Ban waits for the disk and the rooms, so rules and hooks must call it on another goroutine.
func (s *Server) Ban(ban Ban) error {
	switch {
	case (ban.Player != "") == ban.Address.IsValid():
		return errors.New("a ban names either a player or an address")
	case ban.Player != "" && s.tickets == nil:
		return errors.New("without tickets a player has no lasting id, so ban its address")
	case len(ban.Player) > 64 || len(ban.Reason) > 180:
		return errors.New("a player's id has at most 64 bytes, and a reason 180")
	}
	if err := s.web.CheckBannable(ban.Address); err != nil {
		return err
	}
	ban.Address = ban.Address.WithZone("")
	ban.Until = ban.Until.UTC()
	if ban.Until.Year() > 9999 { // which JSON cannot hold
		ban.Until = time.Time{}
	}
	err := s.bans.Put(bans.Ban(ban))
	if errors.Is(err, bans.ErrFull) {
		return web.Conflict(err)
	}
	s.log.Info().Interface("ban", ban).Msg("banned")
	s.rooms.KickBanned(context.Background())
	return s.notSaved("the ban is in force", err)
}

// Unban lifts the ban with the same player or address, and reports whether there was one.
// If that cannot be saved, the server logs an error and keeps trying.
// Before Serve, it finds a saved ban only after [Server.LoadState].
func (s *Server) Unban(ban Ban) bool {
	found, _ := s.unban(bans.Ban(ban))
	return found
}

func (s *Server) unban(ban bans.Ban) (found bool, err error) {
	_ = s.bans.Refresh(context.Background()) // if that fails, so does the change
	if _, found := s.bans.Find(ban.Key()); !found {
		return false, nil
	}
	err = s.bans.Lift(ban)
	s.log.Info().Str("ban", ban.Key()).Msg("unbanned")
	return true, s.notSaved("the ban is lifted", err)
}
