package room

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/hindsight/hindsight/server/internal/seats"
	"github.com/hindsight/hindsight/sim"
)

// Candidate is a client that asks for a seat.
type Candidate struct {
	Name string // as the roster would have it; empty if it gave none
	// PlayerID is the id in its ticket, or the one that a legacy client chose. Otherwise it is empty.
	PlayerID  string
	Team      sim.Team // that its ticket or its held seat names, or sim.NoTeam
	Spectator bool
	Bot       bool // it is one of the server's own
	Held      bool // a seat is held for it
	// Early is true when quick play asks whether to send somebody here. No name or player id is known yet.
	Early bool
}

// Teams is how rules divide the players. The zero value is a game without teams.
type Teams struct {
	Count int // the teams are numbered from 1 to this
	Size  int // the most players on one, or 0 for no limit
}

// Hold asks a room to keep seats for a party.
type Hold struct {
	// Seats is how many. The default is one for each of Players, or else one.
	Seats int
	// Players are the ids in the party's tickets, if it has any. A ticket then takes its seat without the key.
	Players []string
	// Team is the party's. With sim.NoTeam the room chooses, if its rules have [Teams].
	Team sim.Team
	// UpTo, unless it is 0, is the most people that the room may have with the party and all other held seats.
	UpTo int
	// For is how long the seats are held, up to [MaxHoldTime]. The default is [DefaultHoldTime].
	For time.Duration
	// Address, if set, lets a client that has the same [Conn.SetAddress] take one of the seats without its key.
	Address string
	// AnyTicket lets any client whose [Pass] has an id take one without its key.
	AnyTicket bool
}

// Held is the seats that a room keeps for a party.
type Held struct {
	Keys []string // a secret for each seat, which a client gives in its hello; in the order of Hold.Players
	Team sim.Team
	For  time.Duration
}

// The default and the most of [Hold.For].
const (
	DefaultHoldTime = 15 * time.Second
	MaxHoldTime     = 10 * time.Minute
)

// DefaultMatchSize is the [Room.MatchSize] of a room that sets no limit.
const DefaultMatchSize = seats.DefaultMatchSize

// ErrNoSeats means that a party does not fit in a room now, or not on one of its teams.
var ErrNoSeats = seats.ErrNoSeats

// RoomName returns the room's name.
func (r *Room) RoomName() string { return r.own.name }

// Capacity returns how many players the room takes. Spectators do not count.
func (r *Room) Capacity() int {
	most := r.cfg.maxCapacity()
	return min(cmp.Or(r.own.options.Capacity, r.cfg.Capacity, most), most)
}

// MatchSize returns up to how many people quick play sends: the capacity, or fewer if the teams have fewer
// places. With neither limit it is 16, or more if bots fill the room beyond that.
func (r *Room) MatchSize() int { return r.seats.MatchSize() }

// Admits reports whether the rules would let a candidate in now. It is for the room's owner.
func (r *Room) Admits(who Candidate) bool { return policy{r}.Admit(seats.Candidate(who)) == "" }

// FreeSeats returns how many more people could play. A bot's seat is free, and a held one is not.
func (r *Room) FreeSeats() int { return r.seats.FreeSeats() }

// HeldSeats returns how many seats are held for players who have yet to come.
func (r *Room) HeldSeats() int { return r.seats.HeldSeats() }

// HeldSeatsOn returns how many seats are held on one team.
func (r *Room) HeldSeatsOn(team sim.Team) int { return r.seats.HeldOn(team) }

// Bots returns the players that are the server's own bots.
func (r *Room) Bots() sim.BodySet { return r.seats.Bots().And(r.Players()) }

// IsBot reports whether a player is one of the server's own bots. It still answers in [Rules.Leave].
func (r *Room) IsBot(id sim.BodyID) bool { return r.match.Profile(id).Bot }

// TeamToJoin returns the team that suits a new player, of the rules' [Teams]: its [Room.GivenTeam], or the one that
// it is on already, or else the smallest. That counts held seats, and spreads people evenly among the bots.
func (r *Room) TeamToJoin(player sim.BodyID) sim.Team { return r.seats.TeamToJoin(player) }

// LargestParty returns for how many players quick play would hold seats together if the room were empty.
func (r *Room) LargestParty() int {
	size := r.MatchSize()
	return cmp.Or(r.seats.TeamShare(size), size)
}

// HoldSeats keeps seats for a party, all on one team, or else returns [ErrNoSeats] and keeps none. A team
// is held up to its share of the capacity. The time runs with the room's ticks. It is for the room's owner.
func (r *Room) HoldSeats(hold Hold) (Held, error) {
	size := cmp.Or(hold.Seats, len(hold.Players), 1)
	teams := policy{r}.Teams().Count
	switch {
	case size < 1 || size > MaxPlayers:
		return Held{}, fmt.Errorf("a party has 1 to %d players, and this one %d", MaxPlayers, size)
	case len(hold.Players) > 0 && len(hold.Players) != size:
		return Held{}, fmt.Errorf("the party has %d seats, and names %d players", size, len(hold.Players))
	case hold.For < 0 || hold.For > MaxHoldTime:
		return Held{}, fmt.Errorf("seats are held for %v, and must be for at most 10m", hold.For)
	case teams > 0 && int(hold.Team) > teams:
		return Held{}, fmt.Errorf("the party asks for team %d, and the game has %d", hold.Team, teams)
	}
	for i, player := range hold.Players {
		if player != "" && slices.Contains(hold.Players[:i], player) {
			return Held{}, fmt.Errorf("the party names the player %.64q twice", player)
		}
	}
	players := make([]string, size)
	copy(players, hold.Players)
	length := cmp.Or(hold.For, DefaultHoldTime)
	keyless := seats.Keyless{Address: hold.Address, AnyTicket: hold.AnyTicket}
	keys, team, err := r.seats.Hold(seats.Party{Players: players, Team: hold.Team, UpTo: hold.UpTo, Keyless: keyless}, length)
	if err != nil {
		return Held{}, err
	}
	return Held{Keys: keys, Team: team, For: length}, nil
}

// HoldsSeat reports whether the seat of a key is still held: it has not been taken, released or timed out.
func (r *Room) HoldsSeat(key string) bool { return r.seats.Holds(key) }

// ReleaseSeats frees the held seats of these keys. It is for the room's owner.
func (r *Room) ReleaseSeats(keys []string) { r.seats.Release(keys) }

// KeepBots has the room want so many bots even with no person there, as far as seats are free. It is for the room's owner.
func (r *Room) KeepBots(count int) { r.own.standingBots = count }

// BotsWanted returns how many bots the room should have now. The room sends away those beyond that. Its
// owner adds those that are missing, as clients whose [Pass] has Bot set.
func (r *Room) BotsWanted() int { return r.seats.BotsWanted() }

// Dismissed reports whether the connection was a bot's, and has ended because the room did not need that.
func (c *Conn) Dismissed() bool { return c.inner().Dismissed() }

// policy is how the seats ask the room and its rules.
type policy struct{ room *Room }

func (p policy) Capacity() int {
	r := p.room
	if r.own.options.Capacity == 0 && r.cfg.Capacity == 0 && r.cfg.Legacy == nil {
		return 0
	}
	return r.Capacity()
}

func (p policy) Bots() (fill, standing int) {
	r := p.room
	if own := r.own.options.Fill; own != nil {
		return *own, r.own.standingBots
	}
	return r.cfg.Fill, r.own.standingBots
}

func (p policy) Teams() seats.Teams {
	r := p.room
	r.depth.enter("Rules.Teams")
	defer r.depth.leave()
	teams := r.rules.Teams(r)
	return seats.Teams{Count: min(max(teams.Count, 0), MaxPlayers), Size: min(max(teams.Size, 0), MaxPlayers)}
}

func (p policy) Admit(who seats.Candidate) string {
	r := p.room
	r.depth.enter("Rules.Admit")
	defer r.depth.leave()
	return r.rules.Admit(r, Candidate(who))
}
