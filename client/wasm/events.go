package wasm

import (
	"errors"
	"slices"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// reportFrameEvents reports all that has happened since the last step.
func reportFrameEvents(f *core.Frame) {
	c := state.client
	if state.ended {
		return
	}
	if w := c.Welcome(); w != nil && !state.welcomed {
		state.welcomed = true
		report("welcome", object{"id", w.You, "game", gameJSON(&w.Game), "token", w.Token, "grace", w.Grace, "resumed", w.Resumed}, nil)
	}
	if slices.ContainsFunc(f.Events, changesRoster) {
		report("roster", object{"players", array(slices.Collect(c.Players()), playerJSON)}, nil)
	}
	for i := range f.Fired {
		report("shot", ownShotJSON(&f.Fired[i]), nil)
	}
	for i := range f.Settled {
		report("verdict", verdictJSON(&f.Settled[i]), nil)
	}
	for _, event := range f.Events {
		reportEvent(event)
	}
	for _, voice := range f.Voice {
		report("voice", object{"from", voice.From, "seq", voice.Seq}, voice.Data)
	}
	if warning := c.Warning(); warning != state.warned {
		state.warned = warning
		report("warning", object{"message", warning}, nil)
	}
	state.ended = c.Err() != nil
	if state.ended {
		reportClose(c.Err())
	}
}

func reportClose(err error) {
	reason := "incompatible"
	text := err.Error()
	if goodbye, ok := errors.AsType[*core.GoodbyeError](err); ok {
		reason = goodbye.Reason.String()
		text = goodbye.Text
	}
	report("close", object{"reason", reason, "message", text}, nil)
}

func changesRoster(event message.Event) bool {
	switch event.(type) {
	case *message.Joined, *message.Left, *message.Scores, *message.Kill:
		return true
	}
	return false
}

func playerJSON(p *core.Player) object {
	return object{
		"id", p.ID,
		"name", p.Name,
		"team", p.Team,
		"spectator", p.Spectator,
		"kills", p.Kills,
		"deaths", p.Deaths,
	}
}

func reportEvent(event message.Event) {
	switch e := event.(type) {
	case *message.Joined:
		joined := core.Player{ID: e.Player, Name: e.Name, Team: e.Team, Spectator: e.Spectator, Kills: e.Kills, Deaths: e.Deaths}
		report("join", playerJSON(&joined), nil)
	case *message.Left:
		report("leave", object{"id", e.Player}, nil)
	case *message.Spawn:
		report("spawn", object{"id", e.Body, "life", e.Life, "yaw", e.Yaw}, nil)
	case *message.Fired:
		report("shot", othersShotJSON(e), nil)
	case *message.Landed:
		report("landing", landingJSON(e), nil)
	case *message.Hit:
		report("hit", object{
			"attacker", e.Attacker,
			"victim", e.Victim,
			"hitbox", hitboxJSON(e.Victim, e.Hitbox),
			"damage", e.Damage,
			"health", e.Health,
			"weapon", e.Weapon,
		}, nil)
	case *message.Kill:
		report("kill", object{"killer", e.Killer, "victim", e.Victim, "friendly", e.Friendly, "weapon", e.Weapon}, nil)
	case *message.MatchEnd:
		report("matchEnd", object{"team", e.Team, "player", e.Player}, nil)
	case *message.Custom:
		report("custom", object{"name", e.Name}, []byte(e.Data))
	case *message.State:
		report("state", object{"key", e.Key}, []byte(e.Value))
	case *message.Judging:
		report("judge", object{"judge", e.Judge.String()}, nil)
	case *message.Rejected:
		report("rejection", object{"id", e.Shot, "bullet", e.Bullet, "target", e.Target, "reason", e.Outcome.String()}, nil)
	case *message.Evidence:
		report("evidence", object{
			"id", e.Shot,
			"body", e.Body,
			"kind", e.Kind,
			"gap", e.Gap,
			"rewound", e.Rewound,
			"present", e.Present,
		}, nil)
	case *message.Explanation:
		report("explanation", explanationJSON(e), nil)
	}
}

func explanationJSON(e *message.Explanation) object {
	var way, hitbox any
	if e.Way != (geom.Segment{}) {
		way = object{"from", e.Way.A, "to", e.Way.B}
	}
	if e.Hitbox != weapons.NoHitbox {
		hitbox = e.Hitbox
	}
	return object{
		"id", e.Shot,
		"claim", e.Claim,
		"finding", e.Finding,
		"sentence", e.Sentence,
		"way", way,
		"hitbox", hitbox,
	}
}

func hitboxJSON(body sim.BodyID, index uint8) any {
	if body == sim.Nobody || index == weapons.NoHitbox {
		return nil
	}
	return index
}

func shotRefJSON(ref message.ShotRef, weapon uint8) object {
	return object{"shooter", ref.Shooter, "id", ref.Shot, "held", ref.Held, "weapon", weapon}
}

func landingJSON(e *message.Landed) object {
	return append(shotRefJSON(e.ShotRef, e.Weapon),
		"bullet", e.Bullet,
		"result", e.Result.String(),
		"target", e.Target,
		"point", e.Point,
	)
}

func othersShotJSON(e *message.Fired) object {
	ends := []any{}
	if state.client.Welcome().Game.Weapons[e.Weapon].Hitscan() {
		ends = array(e.Bullets, func(offset *geom.Vec3) any { return e.Origin.Add(*offset) })
	}
	return append(shotRefJSON(e.ShotRef, e.Weapon), "origin", e.Origin, "ends", ends, "predicted", nil)
}

func ownShotJSON(s *core.Shot) object {
	ends := []any{}
	if s.Predicted.Result != weapons.Launched {
		ends = append(ends, s.Origin.AddScaled(s.Aim.Dir(), s.Predicted.Distance))
	}
	ref := message.ShotRef{Shooter: state.client.Welcome().You, Shot: s.ID}
	return append(shotRefJSON(ref, s.Weapon), "origin", s.Origin, "ends", ends, "predicted", impactJSON(s.Origin, s.Aim, &s.Predicted))
}

func impactJSON(origin geom.Vec3, aim geom.Aim, i *weapons.Impact) object {
	return object{
		"result", i.Result.String(),
		"target", i.Target,
		"hitbox", hitboxJSON(i.Target, i.Hitbox),
		"origin", origin,
		"aim", aim,
		"end", origin.AddScaled(aim.Dir(), i.Distance),
	}
}

func verdictJSON(s *core.Shot) object {
	ack := &s.Ack
	predicted := impactJSON(s.Origin, s.Aim, &s.Predicted)
	ends := []any{}
	if ack.Result != weapons.Launched {
		ends = array(s.Bullets, func(offset *geom.Vec3) any { return ack.Origin.Add(*offset) })
	}
	return append(impactJSON(ack.Origin, ack.Aim, &ack.Impact),
		"id", s.ID,
		"refused", ack.Result.Refused(),
		"damage", ack.Damage,
		"fatal", ack.Fatal,
		"rewind", gameTickRate().seconds(ack.Rewind),
		"clamp", ack.Clamp.String(),
		"pellets", ends,
		"predicted", predicted,
		"surprise", s.Surprise(),
	)
}
