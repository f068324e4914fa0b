package matchmaker

import (
	"cmp"
	"math"
	"net/netip"
	"time"

	"golang.org/x/time/rate"

	"github.com/hindsight/hindsight/server/internal/limit"
)

// This file bounds what a stranger may ask for. Seats that are taken up cost nothing, so many players can share an address.

const (
	defaultSeatsPerAddress = 32
	// networkBits is the IPv6 prefix that one customer may own. It gets networkFactor times the quota of an address.
	networkBits   = 48
	networkFactor = 4

	// What one address may send: some requests at once, and then some a second. Opening a room counts as several.
	requestBurst = 64
	requestRate  = 10
	openingCost  = 8

	// lapseHalfLife is the time in which half of the seats that an address did not take up are forgotten.
	lapseHalfLife = 2 * time.Minute
	// fairMargin is by how many holds one address must exceed another to give way to it. It is a little over
	// one, so that a caller with a single hold and no recent lapse never gives way.
	fairMargin = 1.1
	// An address that finds the server full twice within pesterGap has ignored Retry-After. For pesterMemory, that counts as a hold.
	pesterGap    = time.Second
	pesterMemory = time.Minute
	// maxAccounts bounds the table of accounts. Beyond it an arbitrary one is forgotten.
	maxAccounts = 1 << 16
)

// An account is what an address, or a network, is holding and has lately let lapse.
type account struct {
	factor   int           // of its quota, over that of an address; 0 for no quota
	requests *rate.Limiter // nil for no quota

	holds, seats             int     // that are held now
	lapsedHolds, lapsedSeats float64 // as of lapsedAt
	lapsedAt                 time.Time

	foundFullAt, pesteredAt time.Time
}

// A source is the accounts that a request counts against: its network's and its address's. An IPv4
// address is its own network, and has only one. The game's backend has none.
type source []*account

// quotas has the accounts. The matchmaker's mutex guards it.
type quotas struct {
	seatsPerAddress int
	exemptLoopback  bool
	accounts        map[netip.Prefix]*account
}

func newQuotas(seatsPerAddress int) quotas {
	return quotas{seatsPerAddress: cmp.Or(seatsPerAddress, defaultSeatsPerAddress), exemptLoopback: seatsPerAddress == 0}
}

func (q *quotas) sourceOf(peer netip.Addr) source {
	subnet := limit.CallerSubnet(peer)
	switch addr := subnet.Addr(); {
	case addr.IsLoopback() && q.exemptLoopback:
		return source{q.account(subnet, 0)}
	case addr.Is4():
		return source{q.account(subnet, 1)}
	default:
		network := netip.PrefixFrom(addr, networkBits).Masked()
		return source{q.account(network, networkFactor), q.account(subnet, 1)}
	}
}

func (q *quotas) account(prefix netip.Prefix, factor int) *account {
	if found := q.accounts[prefix]; found != nil {
		return found
	}
	made := &account{factor: factor}
	if factor > 0 {
		made.requests = rate.NewLimiter(rate.Limit(factor*requestRate), factor*requestBurst)
	}
	q.accounts = limit.WithSpaceForOne(q.accounts, maxAccounts)
	q.accounts[prefix] = made
	return made
}

// spend counts requests against a source's rate, unless that is used up. The address comes first,
// so that one which floods does not use up the rate of its network.
func (s source) spend(now time.Time, requests int) error {
	for i := len(s) - 1; i >= 0; i-- {
		if s[i].factor > 0 && !s[i].requests.AllowN(now, requests) {
			return refuse(Limited, time.Second, "too many requests have come from this address")
		}
	}
	return nil
}

// checkSeats returns an error unless a source may hold some more seats.
func (q *quotas) checkSeats(s source, now time.Time, party int) error {
	for _, a := range s {
		a.decay(now)
		quota := a.factor * q.seatsPerAddress
		lapsed := int(a.lapsedSeats)
		switch {
		case a.factor == 0:
		case party > q.seatsPerAddress:
			return refuse(Invalid, 0, "a party has at most %d players, unless the game's backend asks", q.seatsPerAddress)
		case lapsed+party > quota:
			halfLives := math.Log2(a.lapsedSeats / float64(quota-party+1))
			wait := time.Duration(halfLives*float64(lapseHalfLife)) + time.Second
			return refuse(Limited, wait, "this address has lately asked for too many seats that nobody took")
		case lapsed+a.seats+party > quota:
			return refuse(Limited, time.Second, "this address is holding too many seats: take them up, or wait")
		}
	}
	return nil
}

// sharesAccount reports whether two sources are in one network.
func (s source) sharesAccount(other source) bool {
	return len(s) > 0 && len(other) > 0 && s[0] == other[0]
}

// add changes the count of what a source is holding.
func (s source) add(holds, seats int) {
	for _, a := range s {
		a.holds += holds
		a.seats += seats
	}
}

// lapse notes a hold of which some seats were not taken up.
func (s source) lapse(now time.Time, seats int) {
	for _, a := range s {
		a.decay(now)
		a.lapsedHolds++
		a.lapsedSeats += float64(seats)
	}
}

// foundFull notes that a source has been told that the server is full.
func (s source) foundFull(now time.Time) {
	for _, a := range s {
		if now.Sub(a.foundFullAt) < pesterGap {
			a.pesteredAt = now
		}
		a.foundFullAt = now
	}
}

// givesWayTo reports whether a source has had more than its share, beside another. They are
// compared by network, or within one network by address.
func (s source) givesWayTo(other source, now time.Time) bool {
	for i, a := range s {
		if i >= len(other) {
			return a.load(now) > fairMargin
		}
		if a != other[i] {
			return a.load(now) > other[i].load(now)+fairMargin
		}
	}
	return false
}

// load returns the holds that an account has, or has lately let lapse.
func (a *account) load(now time.Time) float64 {
	a.decay(now)
	load := float64(a.holds) + a.lapsedHolds
	if now.Sub(a.pesteredAt) < pesterMemory {
		load++
	}
	return load
}

func (a *account) decay(now time.Time) {
	left := math.Exp2(-float64(max(now.Sub(a.lapsedAt), 0)) / float64(lapseHalfLife))
	a.lapsedHolds *= left
	a.lapsedSeats *= left
	a.lapsedAt = now
}
