package digest

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/jsonwire"
	"github.com/hindsight/hindsight/transport/legacy"
)

// legacyClient is a scripted client of the JSON dialect. It draws nothing: it reads
// from the room where the units are, and claims hits by chance.
type legacyClient struct {
	link   *connection
	rand   *rand.Rand
	id     string
	forges bool
	seq    int64
	frames int

	life     sim.Life
	pos, vel geom.Vec3
	aim      geom.Aim
	newest   float64 // the tick of the newest sync
	shots    int64
	claims   []delayedClaim
}

type delayedClaim struct {
	due time.Duration
	jsonwire.HitRep
}

func newLegacyClient(link *connection, id, ticket string, forges bool) *legacyClient {
	c := &legacyClient{link: link, rand: link.run.newRand(), id: id, forges: forges}
	c.sendEvent(jsonwire.Hello{ID: id, Name: "A name that is long: " + id, Ticket: ticket})
	return c
}

func (c *legacyClient) encode(m jsonwire.Message) []byte {
	c.seq++
	return jsonwire.Append(nil, m, c.id, c.seq)
}

func (c *legacyClient) sendEvent(m jsonwire.Message) {
	c.link.up.sendEvent(c.link.run.now, c.encode(m))
}

func (c *legacyClient) sendDatagram(m jsonwire.Message) {
	payload := c.encode(m)
	for _, datagram := range jsonwire.Split(payload, c.id, c.seq) {
		c.link.up.sendDatagram(c.link.run.now, datagram)
	}
}

var syncTick = regexp.MustCompile(`"tick":(\d+)`)

func (c *legacyClient) datagram(payload []byte) {
	if match := syncTick.FindSubmatch(payload); match != nil {
		tick, _ := strconv.ParseFloat(string(match[1]), 64)
		c.newest = max(c.newest, tick)
	}
}

func (c *legacyClient) event(payload []byte) {
	if bytes.Contains(payload, []byte(`"t":"ping"`)) {
		var ping jsonwire.Pong
		must(c.link.run.t, json.Unmarshal(payload, &ping))
		c.sendEvent(ping)
	}
}

func (c *legacyClient) frame() {
	r := c.link.run
	c.frames++
	c.claims = slices.DeleteFunc(c.claims, func(claim delayedClaim) bool {
		if claim.due <= r.now {
			c.sendEvent(claim.HitRep)
		}
		return claim.due <= r.now
	})
	self, _ := c.link.conn.Player()
	if self == sim.Nobody {
		return
	}
	c.move(self)
	target := self
	for id := range r.room.Alive().All() {
		if r.room.Team(id) != r.room.Team(self) || c.rand.IntN(12) == 0 {
			target = id
		}
	}
	if target != self && c.frames%7 == 0 && (r.room.Alive().Has(self) || c.rand.IntN(4) == 0) {
		c.fire(self, target)
	}
	if c.rand.IntN(40) == 0 {
		c.sendOther(target)
	}
	if c.forges && c.rand.IntN(20) == 0 {
		c.sendForged()
	}
}

func (c *legacyClient) move(self sim.BodyID) {
	r := c.link.run
	status := r.room.Status(self)
	unit := &r.cfg.Legacy.Units[status.Kind]
	if status.Life != c.life && c.rand.IntN(6) == 0 { // a real client hears of a round late
		c.life = status.Life
		c.pos = r.rules.(*modes.Elimination).Spawn(r.room, self).Pos
	}
	if c.frames%40 == 1 {
		c.vel = geom.Aim{Yaw: geom.Angle(c.rand.Uint32())}.Dir().Scale(unit.TopSpeed * pick(c.rand, 0, 0.03, 0.2))
	}
	c.pos = c.pos.AddScaled(c.vel, 1/float64(r.room.Rate()))
	if c.frames%3 != 0 {
		return
	}
	pose := sim.Pose{Pos: c.pos, Aim: c.aim, Facing: geom.Euler{Yaw: c.aim.Yaw}.Quat()}
	if c.forges && c.rand.IntN(30) == 0 {
		pose.Pos = pose.Pos.Up(pick(c.rand, 300.0, 300, 300, -100))
	}
	c.sendDatagram(jsonwire.Upd{Pose: jsonwire.PoseOf(pose, unit.Ground), Speed: c.vel.Len()})
}

func (c *legacyClient) fire(self, target sim.BodyID) {
	r := c.link.run
	game := &r.cfg.Game
	kind := r.room.Status(self).Kind
	sides := r.rules.(*modes.Elimination).Sides
	carried := game.Loadouts[sides[max(r.room.Team(self), 1)-1].Loadout].Weapons
	weapon := pick(c.rand, carried[0], carried[0], carried[0], carried[0], carried[0], pick(c.rand, carried...))
	spec := &game.Weapons[weapon]
	origin := game.Kinds[kind].Shape.EyeOf(sim.Body{Pos: c.pos})
	at := r.room.Body(target).Pos
	dir := at.Up(1 + around(c.rand, 4)).Sub(origin).Unit()
	c.aim = sim.LegalAim(geom.AimAlong(dir))

	c.shots++
	shot := jsonwire.Fire{Form: r.cfg.Legacy.Weapons[weapon].Form, ID: c.shots, Origin: jsonwire.Vec(origin), Dir: jsonwire.Vec(dir)}
	switch shot.Form {
	case legacy.Bullet:
		shot.Speed = new(spec.Projectile.Speed + c.vel.Len())
		shot.Damage = new(float64(spec.Damage))
		shot.Splash = pick(c.rand, nil, &spec.Splash.Radius)
	case legacy.Bomb:
		shot.Bomb = 1
		shot.Velocity = new(jsonwire.Vec(c.vel.Up(-spec.Projectile.Speed)))
	case legacy.Rocket:
	}
	if c.shots/10%2 == 0 {
		shot.View = []float64{c.newest - 6, c.newest - 3, c.rand.Float64()}
	}
	hitboxes := game.Kinds[r.room.Status(target).Kind].Shape.Hitboxes
	claim := jsonwire.HitRep{Shot: c.shots, Target: r.room.PlayerID(target), Part: pick(c.rand, hitboxes...).Part, Pos: new(jsonwire.Vec(at))}
	if c.rand.IntN(4) == 0 {
		claim.Splash = 1
		claim.Damage = float64(c.rand.IntN(8))
	}
	if c.forges {
		c.forgeShot(&shot, &claim)
	}
	c.sendEvent(shot)
	for range pick(c.rand, 0, 0, 0, 1, 1, 1, 2) {
		c.claims = append(c.claims, delayedClaim{r.now + upTo(c.rand, 400*ms), claim})
	}
}

func (c *legacyClient) forgeShot(shot *jsonwire.Fire, claim *jsonwire.HitRep) {
	switch c.rand.IntN(16) {
	case 0:
		shot.Origin.Z += 500
	case 1:
		shot.Weapon = pick(c.rand, "cannon", "no such weapon")
	case 2:
		shot.View = []float64{c.newest - 90, c.newest + around(c.rand, 90), around(c.rand, 2)}
	case 3:
		for range pick(c.rand, 3, 3, 3, 150) {
			c.sendEvent(*shot)
		}
	case 4:
		claim.Shot = pick(c.rand, 0, claim.Shot+1000)
	case 5:
		claim.Target = pick(c.rand, "", "nobody", c.id)
	case 6:
		claim.Pos = pick(c.rand, nil, &jsonwire.Vec{Z: 900})
	case 7:
		claim.Part = "no such part"
	case 8:
		claim.Splash = 1
		claim.Damage = 70
	}
}

// sendOther sends one of the dialect's rarer messages.
func (c *legacyClient) sendOther(target sim.BodyID) {
	rm := c.link.run.room
	switch c.rand.IntN(16) {
	case 0:
		c.sendEvent(jsonwire.Died{ID: pick(c.rand, c.id, "another", "another")})
	case 1, 2:
		if c.rand.IntN(2) == 0 {
			c.pos = rm.Body(target).Pos
			c.sendDatagram(jsonwire.Upd{Pose: jsonwire.Pose{Pos: jsonwire.Vec(c.pos)}})
		}
		c.sendEvent(jsonwire.Crash{Target: rm.PlayerID(target), Fatal: c.rand.IntN(4) > 0})
	case 3, 4:
		c.sendEvent(jsonwire.EnvDmg{Damage: around(c.rand, 40)})
	case 5, 6, 7:
		c.sendEvent(jsonwire.Ping{Time: float64(c.frames)})
	default:
		c.sendDatagram(jsonwire.Voice{Data: strings.Repeat("A", pick(c.rand, 40, 40, 1500))})
	}
}

func (c *legacyClient) sendForged() {
	text := pick(c.rand,
		`{`, `{"t":"unknown"}`, `{"t":"hello","id":"again"}`, `{"t":"ping","ts":1,"seq":1}`, `{"t":"voice","v":"AAAA"}`,
		`{"t":"upd","p":[1e999,0,0]}`, `{"t":"frag","id":1,"i":0,"n":99,"d":""}`,
		`{"t":"ping","x":`+strings.Repeat("[", 40)+strings.Repeat("]", 40)+`}`, strings.Repeat(" ", 5000),
	)
	if c.rand.IntN(2) == 0 {
		c.link.up.sendEvent(c.link.run.now, []byte(text))
	} else {
		c.link.up.sendDatagram(c.link.run.now, []byte(text))
	}
	if c.rand.IntN(30) == 0 {
		for range 100 {
			c.sendDatagram(jsonwire.Voice{Data: strings.Repeat("A", 3000)})
		}
	}
}
