package replay

import (
	"github.com/hindsight/hindsight/history"
	v1 "github.com/hindsight/hindsight/server/replay/internal/v1"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// This file converts what the frozen decoder of format 1 returns to today's types. It is the only
// code of that format that changes when those types do. The decoder has checked every enum and index.

// Blocks are framed alike in every format, so today's bounds must admit those of format 1.
const (
	_ uint = maxChunkBytes - v1.MaxChunkBytes
	_ uint = level.MaxBakedSize - v1.MaxLevelBytes
)

// format1 is the decoder of a recording that release 1 wrote.
type format1 struct {
	stored    *v1.Header
	precision sim.Precision
}

func (d *format1) header(payload []byte) (Header, level.Hash, error) {
	h, err := v1.DecodeHeader(payload)
	if err != nil {
		return Header{}, level.Hash{}, err
	}
	game := d.game(&h.Game)
	d.stored = h
	d.precision = game.Precision
	header := Header{Room: h.Room, Started: h.Started, Start: sim.Tick(h.Start), Revision: h.Revision, Legacy: h.Legacy, Game: game}
	return header, h.LevelHash, nil
}

func (d *format1) chunk(payload []byte) (*Chunk, error) {
	c, err := d.stored.DecodeChunk(payload)
	if err != nil {
		return nil, err
	}
	return &Chunk{Frames: convert(c.Frames, d.frame), Events: convert(c.Events, d.event), Verdicts: convert(c.Verdicts, d.verdict)}, nil
}

// convert converts each item of a list. An empty list is nil.
func convert[From, To any](items []From, item func(*From) To) []To {
	if len(items) == 0 {
		return nil
	}
	converted := make([]To, len(items))
	for i := range items {
		converted[i] = item(&items[i])
	}
	return converted
}

func (d *format1) game(g *v1.Game) message.Game {
	return message.Game{
		Name:         g.Name,
		TickRate:     sim.Rate(g.TickRate),
		PublishEvery: sim.Tick(g.PublishEvery),
		Precision:    sim.Precision{PosSteps: g.PosSteps, AimBits: g.AimBits, FacingBits: g.FacingBits},
		InputTimeout: g.InputTimeout,
		MaxRewind:    g.MaxRewind,
		Send:         message.SendPolicy{AimThreshold: geom.Angle(g.AimThreshold), MinInterval: g.MinInterval, MaxSilence: g.MaxSilence},
		Physics: sim.Physics{
			Perspective: d.perspective(g.Perspective),
			TurnRate:    g.TurnRate,
			Solid:       g.Solid,
			Covers:      convert(g.Covers, d.cover),
		},
		Camera:   weapons.Camera{Boom: geom.Vec3(g.Boom), MaxBack: g.MaxBack, MaxSide: g.MaxSide},
		Kinds:    convert(g.Kinds, d.kind),
		Weapons:  convert(g.Weapons, d.weapon),
		Loadouts: convert(g.Loadouts, func(l *v1.Loadout) weapons.Loadout { return weapons.Loadout{Name: l.Name, Weapons: l.Weapons} }),
	}
}

func (*format1) cover(c *v1.Cover) sim.Cover {
	box := geom.Box{Min: geom.Vec3(c.Min), Max: geom.Vec3(c.Max)}
	return sim.Cover{Name: c.Name, Box: box, Travel: geom.Vec3(c.Travel), Move: c.Move, Wait: c.Wait, Delay: c.Delay}
}

func (d *format1) kind(k *v1.Kind) sim.Kind {
	return sim.Kind{
		Name:   k.Name,
		Health: k.Health,
		Mover:  sim.MoverSpec{Name: k.Mover, Numbers: k.MoverNumbers},
		Shape: sim.Shape{
			Eye:      heightsOf1(k.Eye),
			Pivot:    heightsOf1(k.Pivot),
			Hitboxes: convert(k.Hitboxes, d.hitbox),
			Radius:   k.Radius,
			Height:   heightsOf1(k.Height),
		},
	}
}

func (d *format1) hitbox(h *v1.Hitbox) sim.Hitbox {
	return sim.Hitbox{
		Part:       h.Part,
		Follows:    d.follows(h.Follows),
		Radius:     h.Radius,
		Standing:   geom.Segment{A: geom.Vec3(h.Standing[0]), B: geom.Vec3(h.Standing[1])},
		Crouched:   geom.Segment{A: geom.Vec3(h.Crouched[0]), B: geom.Vec3(h.Crouched[1])},
		Multiplier: h.Multiplier,
	}
}

func (d *format1) weapon(w *v1.Weapon) weapons.Spec {
	return weapons.Spec{
		Name:        w.Name,
		Mode:        d.fireMode(w.Mode),
		Interval:    w.Interval,
		Burst:       w.Burst,
		BurstPause:  w.BurstPause,
		Magazine:    w.Magazine,
		Reserve:     w.Reserve,
		NoReload:    w.NoReload,
		Reload:      w.Reload,
		Draw:        w.Draw,
		Muzzle:      geom.Vec3(w.Muzzle),
		FromMuzzle:  w.FromMuzzle,
		Range:       w.Range,
		Spread:      geom.Angle(w.Spread),
		Pellets:     w.Pellets,
		Recoil:      convert(w.Recoil, d.aim),
		RecoilReset: w.RecoilReset,
		Damage:      w.Damage,
		Multipliers: convert(w.Multipliers, func(m *v1.Multiplier) weapons.Multiplier { return weapons.Multiplier(*m) }),
		Falloff:     weapons.Falloff(w.Falloff),
		Projectile:  d.projectile(&w.Projectile),
		Splash:      weapons.Splash{Radius: w.Splash.Radius, Damage: w.Splash.Damage, Lethal: w.Splash.Lethal},
	}
}

func (*format1) projectile(p *v1.Projectile) weapons.Projectile {
	return weapons.Projectile{
		Speed:       p.Speed,
		Inherit:     p.Inherit,
		Gravity:     p.Gravity,
		Drag:        p.Drag,
		Straight:    p.Straight,
		Lifetime:    p.Lifetime,
		Fuse:        p.Fuse,
		Compensated: p.Compensated,
	}
}

// frame packs the poses again, in today's way.
func (d *format1) frame(stored *v1.Frame) history.Frame {
	f := history.Frame{Tick: sim.Tick(stored.Tick)}
	for i := range stored.Samples {
		f.Present.Put(d.id(stored.Samples[i].ID), true)
	}
	f.Fit()
	for i := range stored.Samples {
		s := &stored.Samples[i]
		facing := geom.Euler{Yaw: geom.Angle(s.Yaw), Pitch: geom.Angle(s.Pitch), Roll: geom.Angle(s.Roll)}
		body := sim.Body{Pos: geom.Vec3(s.Pos), Facing: facing, Aim: d.aim(&s.Aim), Crouch: s.Crouch}
		f.Samples[d.id(s.ID)] = history.Sample{Looks: d.looks(&s.Looks), Pose: d.precision.Pack(body)}
	}
	return f
}

func (*format1) looks(l *v1.Looks) history.Looks {
	status := sim.Status{Kind: l.Kind, Stint: sim.Stint{Life: sim.Life(l.Life), Teleports: l.Teleports}, Health: l.Health}
	return history.Looks{Status: status, Team: sim.Team(l.Team), Weapon: l.Weapon, Grounded: l.Grounded, Reloading: l.Reloading}
}

func (d *format1) event(e *v1.Event) Event {
	return Event{Tick: sim.Tick(e.Tick), Event: d.message(e.Message)}
}

func (d *format1) message(stored any) message.Event {
	switch e := stored.(type) {
	case v1.JoinedEvent:
		return &message.Joined{
			Player:    d.id(e.Player),
			Name:      e.Name,
			Kills:     e.Kills,
			Deaths:    e.Deaths,
			Team:      sim.Team(e.Team),
			Spectator: e.Spectator,
		}
	case v1.LeftEvent:
		return &message.Left{Player: d.id(e.Player)}
	case v1.SpawnEvent:
		return &message.Spawn{Tick: sim.Tick(e.Tick), Body: d.id(e.Body), Life: sim.Life(e.Life), Yaw: geom.Angle(e.Yaw)}
	case v1.HitEvent:
		return &message.Hit{
			Tick:     sim.Tick(e.Tick),
			Attacker: d.id(e.Attacker),
			Victim:   d.id(e.Victim),
			Life:     sim.Life(e.Life),
			Hitbox:   d.hitboxIndex(e.Hitbox),
			Damage:   e.Damage,
			Health:   e.Health,
			Weapon:   message.UnknownWeapon,
		}
	case v1.KillEvent:
		return &message.Kill{
			Tick:     sim.Tick(e.Tick),
			Killer:   d.id(e.Killer),
			Victim:   d.id(e.Victim),
			Scored:   e.Scored,
			Friendly: e.Friendly,
			Weapon:   message.UnknownWeapon,
		}
	case v1.ScoresEvent:
		return &message.Scores{Rows: convert(e.Rows, d.score)}
	case v1.MatchEndEvent:
		return &message.MatchEnd{Team: sim.Team(e.Team), Player: d.id(e.Player)}
	case v1.CustomEvent:
		return &message.Custom{Name: e.Name, Data: e.Data}
	case v1.StateEvent:
		return &message.State{Key: e.Key, Value: e.Value}
	case v1.JudgeEvent:
		return &message.Judging{Judge: d.judge(e.Judge)}
	}
	panic("replay: an event of format 1 has no conversion")
}

func (d *format1) score(s *v1.Score) message.Score {
	return message.Score{Player: d.id(s.Player), Team: sim.Team(s.Team), Kills: s.Kills, Deaths: s.Deaths}
}

func (d *format1) verdict(v *v1.Verdict) verdict.Verdict {
	return verdict.Verdict{
		Number:   v.Number,
		Tick:     sim.Tick(v.Tick),
		Shooter:  d.player(&v.Shooter),
		Shot:     v.Shot,
		Held:     v.Held,
		Weapon:   d.weaponIndex(v.Weapon),
		Judge:    d.judge(v.Judge),
		RTT:      v.RTT,
		Refusal:  d.result(v.Refusal),
		Lenient:  v.Lenient,
		Fired:    sim.Time(v.Fired),
		Asked:    d.view(v.Asked),
		Used:     d.view(v.Used),
		Clamp:    d.clamp(v.Clamp),
		Rewind:   sim.Time(v.Rewind),
		Riding:   sim.PropID(v.Riding),
		Camera:   geom.Vec3(v.Camera),
		Aim:      d.aim(&v.Aim),
		AimGap:   geom.Angle(v.AimGap),
		Origin:   geom.Vec3(v.Origin),
		Line:     d.aim(&v.Line),
		Recoil:   geom.Angle(v.Recoil),
		Slowed:   v.Slowed,
		Jammed:   v.Jammed,
		Bullets:  convert(v.Bullets, func(b *v1.Bullet) verdict.Bullet { return d.bullet(b, geom.Vec3(v.Origin)) }),
		Launched: sim.Time(v.Launched),
		Wounds:   convert(v.Wounds, d.wound),
		Target:   d.target(&v.Target),
		Bodies:   convert(v.Bodies, d.body),
		Blended:  v.Blended,
		Claim:    d.claim(v.Claim),
	}
}

func (d *format1) player(p *v1.Player) verdict.Player {
	return verdict.Player{Body: d.id(p.Body), ID: p.ID, Name: p.Name, Team: sim.Team(p.Team)}
}

func (d *format1) bullet(b *v1.Bullet, origin geom.Vec3) verdict.Bullet {
	end := geom.Vec3(b.End)
	if b.Hitscan {
		end = geom.Ray{Origin: origin, Dir: d.aim(&b.Aim).Dir()}.At(b.Distance)
	}
	return verdict.Bullet{
		Aim:      d.aim(&b.Aim),
		Velocity: geom.Vec3(b.Velocity),
		Met:      d.result(b.Met),
		Cover:    b.Cover,
		Body:     d.id(b.Body),
		Hitbox:   d.hitboxIndex(b.Hitbox),
		Distance: b.Distance,
		End:      end,
		Landed:   sim.Time(b.Landed),
	}
}

func (d *format1) wound(w *v1.Wound) verdict.Wound {
	return verdict.Wound{
		Victim: d.player(&w.Victim),
		Kind:   w.Kind,
		Hitbox: d.hitboxIndex(w.Hitbox),
		Result: d.result(w.Result),
		Damage: w.Damage,
		Fatal:  w.Fatal,
		Own:    w.Own,
	}
}

func (d *format1) target(t *v1.Target) verdict.Target {
	return verdict.Target{
		Relation: d.relation(t.Relation),
		Player:   d.player(&t.Player),
		Kind:     t.Kind,
		Hitbox:   d.hitboxIndex(t.Hitbox),
		Bullet:   t.Bullet,
		Gap:      t.Gap,
		Time:     sim.Time(t.Time),
	}
}

func (d *format1) body(b *v1.Body) history.Body {
	pose := sim.Pose{Pos: geom.Vec3(b.Pos), Facing: geom.Quat(b.Facing), Aim: d.aim(&b.Aim), Crouch: b.Crouch}
	return history.Body{ID: d.id(b.ID), Looks: d.looks(&b.Looks), Pose: pose}
}

func (d *format1) claim(c *v1.Claim) *verdict.Claim {
	if c == nil {
		return nil
	}
	return &verdict.Claim{Outcome: d.outcome(c.Outcome), Pos: geom.Vec3(c.Pos), Opinion: d.opinion(c.Opinion), Miss: c.Miss}
}

func (*format1) aim(a *v1.Aim) geom.Aim {
	return geom.Aim{Yaw: geom.Angle(a.Yaw), Pitch: geom.Angle(a.Pitch)}
}

func (*format1) view(v v1.View) history.View {
	return history.View{From: sim.Tick(v.From), To: sim.Tick(v.To), Fraction: sim.Fraction(v.Fraction)}
}

func (*format1) id(id v1.BodyID) sim.BodyID {
	if id == v1.Nobody {
		return sim.Nobody
	}
	return sim.BodyID(id)
}

func (*format1) hitboxIndex(index uint8) uint8 {
	if index == v1.NoHitbox {
		return weapons.NoHitbox
	}
	return index
}

func (*format1) weaponIndex(index uint8) uint8 {
	if index == v1.UnknownWeapon {
		return verdict.UnknownWeapon
	}
	return index
}

func (*format1) perspective(stored v1.Perspective) sim.Perspective {
	return [...]sim.Perspective{
		v1.FirstPerson: sim.FirstPerson,
		v1.ThirdPerson: sim.ThirdPerson,
		v1.TopDown:     sim.TopDown,
	}[stored]
}

func (*format1) follows(stored v1.Follows) sim.Follows {
	return [...]sim.Follows{
		v1.FollowsFacing: sim.FollowsFacing,
		v1.FollowsYaw:    sim.FollowsYaw,
		v1.FollowsAim:    sim.FollowsAim,
	}[stored]
}

func (*format1) fireMode(stored v1.FireMode) weapons.FireMode {
	return [...]weapons.FireMode{
		v1.Automatic: weapons.Automatic,
		v1.Semi:      weapons.Semi,
		v1.Burst:     weapons.Burst,
	}[stored]
}

func (*format1) judge(stored v1.Judge) message.Judge {
	return [...]message.Judge{
		v1.ServerJudge: message.ServerJudge,
		v1.ClientJudge: message.ClientJudge,
		v1.ShadowJudge: message.ShadowJudge,
	}[stored]
}

func (*format1) result(stored v1.Result) weapons.Result {
	return [...]weapons.Result{
		v1.Miss:      weapons.Miss,
		v1.Wall:      weapons.Wall,
		v1.Hit:       weapons.Hit,
		v1.Gone:      weapons.Gone,
		v1.Spared:    weapons.Spared,
		v1.Launched:  weapons.Launched,
		v1.Deferred:  weapons.Deferred,
		v1.TooFast:   weapons.TooFast,
		v1.Empty:     weapons.Empty,
		v1.Reloading: weapons.Reloading,
		v1.Dead:      weapons.Dead,
		v1.Stale:     weapons.Stale,
		v1.TooLate:   weapons.TooLate,
		v1.TooEarly:  weapons.TooEarly,
		v1.Uncounted: weapons.Uncounted,
		v1.Switching: weapons.Switching,
		v1.BadCamera: weapons.BadCamera,
		v1.Crowded:   weapons.Crowded,
		v1.BadOrigin: weapons.BadOrigin,
		v1.NoWeapon:  weapons.NoWeapon,
	}[stored]
}

func (*format1) clamp(stored v1.Clamp) history.Clamp {
	return [...]history.Clamp{
		v1.Unclamped:        history.Unclamped,
		v1.ClampedFuture:    history.ClampedFuture,
		v1.ClampedUnsent:    history.ClampedUnsent,
		v1.ClampedSpan:      history.ClampedSpan,
		v1.ClampedBackwards: history.ClampedBackwards,
		v1.ClampedLag:       history.ClampedLag,
		v1.ClampedRewind:    history.ClampedRewind,
	}[stored]
}

func (*format1) relation(stored v1.Relation) verdict.Relation {
	return [...]verdict.Relation{
		v1.NoTarget: verdict.NoTarget,
		v1.Met:      verdict.Met,
		v1.Passed:   verdict.Passed,
		v1.Shielded: verdict.Shielded,
		v1.Named:    verdict.Named,
	}[stored]
}

func (*format1) outcome(stored v1.Outcome) message.Outcome {
	return [...]message.Outcome{
		v1.Settled:    message.Settled,
		v1.RoundOver:  message.RoundOver,
		v1.Incomplete: message.Incomplete,
		v1.Overruled:  message.Overruled,
		v1.Repeated:   message.Repeated,
		v1.TargetDead: message.TargetDead,
		v1.TooFar:     message.TooFar,
		v1.NoShot:     message.NoShot,
		v1.OutOfRange: message.OutOfRange,
		v1.TooStrong:  message.TooStrong,
	}[stored]
}

func (*format1) opinion(stored v1.Opinion) verdict.Opinion {
	return [...]verdict.Opinion{
		v1.Unweighed:   verdict.Unweighed,
		v1.Confirmed:   verdict.Confirmed,
		v1.Overclaimed: verdict.Overclaimed,
		v1.Missed:      verdict.Missed,
		v1.Baseless:    verdict.Baseless,
	}[stored]
}

func heightsOf1(h v1.Heights) sim.Heights {
	return sim.Heights{Standing: h.Standing, Crouched: h.Crouched}
}
