package verdict

import (
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// Explain returns a verdict with names in place of indexes.
func Explain(v *Verdict, game *message.Game) Explanation {
	e := Explanation{
		Number:   v.Number,
		Tick:     v.Tick,
		Type:     "shot",
		Result:   v.Result(),
		Finding:  v.Finding(),
		Reason:   v.Reason(),
		Sentence: v.Sentence(game),

		Shooter: v.Shooter,
		Shot:    v.Shot,
		Held:    v.Held,
		Judge:   v.Judge,
		RTT:     durationMS(v.RTT),
		Stalled: v.Stalled,
		Beam:    v.BeamStart,

		Asked:     viewOf(v.Asked),
		Used:      viewOf(v.Used),
		Clamp:     v.Clamp.String(),
		Rewind:    milliseconds(game, v.Rewind),
		FarRewind: milliseconds(game, v.FarRewind),
		Allowance: allowanceOf(&v.Allowance),

		Camera: pointOf(v.Camera),
		Aim:    pointOf(v.Aim.Dir()),
		AimGap: v.AimGap.Degrees(),
		Origin: pointOf(v.Origin),
		Recoil: v.Recoil.Degrees(),
		Cone:   coneOf(&v.Cone),
		Jammed: v.Jammed,

		Bullets: []bulletJSON{},
		Target:  targetOf(&v.Target, game),
		Damage:  v.Damage(),
		Healed:  v.Healed(),
		Wounds:  []woundJSON{},
		Poses:   []poseJSON{},
	}
	if v.Weapon != UnknownWeapon {
		e.Weapon = game.Weapons[v.Weapon].Name
	}
	for _, b := range v.Bullets {
		e.Bullets = append(e.Bullets, bulletOf(v, b, game))
	}
	for _, w := range v.Wounds {
		part := ballistics.Part(game.Kinds, w.Kind, w.Hitbox)
		e.Wounds = append(e.Wounds, woundJSON{
			Victim: w.Victim, Part: part, Result: w.Result.String(), Damage: w.Damage, Absorbed: w.Absorbed, Fatal: w.Fatal,
			Healed: w.Healed, Worth: w.Worth, Adjusted: w.Adjusted, Unseen: w.Unseen,
		})
	}
	for _, w := range v.EntityWounds {
		hit := entityJSON{ID: w.Entity, Kind: game.Entities[w.Kind].Name}
		e.EntityWounds = append(e.EntityWounds, entityWoundJSON{entityJSON: hit, Damage: w.Damage, Broken: w.Broken})
	}
	for i := range v.Entities {
		met := &v.Entities[i]
		e.Entities = append(e.Entities, ExplainEntity(met, met.Path.At(v.MetAt(met.ID, game)), game))
	}
	for i := range v.Bodies {
		e.Poses = append(e.Poses, poseOf(&v.Bodies[i], game))
	}
	if c := v.Claim; c != nil {
		e.Type = "claim"
		e.Claim = &claimJSON{Pos: pointOf(c.Pos), Opinion: c.Opinion.String(), Miss: c.Miss}
	}
	return e
}

func bulletOf(v *Verdict, b Bullet, game *message.Game) bulletJSON {
	told := bulletJSON{
		Direction: pointOf(b.Aim.Dir()),
		Spread:    v.spread(&b).Degrees(),
		Met:       "nothing",
		Distance:  b.Distance,
		End:       pointOf(b.End),
		Segments:  ExplainSegments(v, &b, game),
		WentOff:   b.WentOff(&game.Weapons[v.Weapon]),
	}
	switch {
	case b.Met == weapons.Hit:
		told.Met = "body"
		told.Body = &b.Body
	case b.Entity != sim.NoEntity:
		told.Met = "entity"
		told.Entity = &entityJSON{ID: b.Entity, Kind: game.Entities[b.EntityKind].Name}
	case b.Met == weapons.Wall && b.Cover == 0:
		told.Met = "level"
	case b.Met == weapons.Wall:
		told.Met = "cover"
		told.Cover = game.Physics.Covers[b.Cover-1].Name
	}
	return told
}

func poseOf(b *history.Body, game *message.Game) poseJSON {
	facing := b.Pose.Facing
	return poseJSON{
		Body:   b.ID,
		Kind:   game.Kinds[b.Kind].Name,
		Health: b.Health,
		Pos:    pointOf(b.Pose.Pos),
		Facing: [4]float64{facing.X, facing.Y, facing.Z, facing.W},
		Aim:    pointOf(b.Pose.Aim.Dir()),
		Crouch: b.Pose.Crouch,
		Prone:  b.Pose.Prone,
		Lean:   b.Pose.Lean,
		Clips:  clipsOf(&b.Pose, game.Kinds[b.Kind].Shape.Character),
	}
}

// clipsOf returns what a pose's character plays, or nothing if there is no character.
func clipsOf(pose *sim.Pose, character *sim.Character) (clips []clipJSON) {
	if character == nil {
		return nil
	}
	for _, layer := range character.AppendLayers(nil, pose) {
		clips = append(clips, clipJSON{Name: character.Clips[layer.Clip].Source.Name, Phase: layer.Phase, Weight: layer.Weight})
	}
	return clips
}

func targetOf(target *Target, game *message.Game) *targetJSON {
	if target.Relation == NoTarget {
		return nil
	}
	return &targetJSON{
		Player:        target.Player,
		Relation:      target.Relation.String(),
		Part:          ballistics.Part(game.Kinds, target.Kind, target.Hitbox),
		Bullet:        target.Bullet,
		Gap:           target.Gap,
		Ended:         target.Ended.Cause.String(),
		EndedTick:     target.Ended.Time.Tick(),
		Extrapolated:  target.Extrapolated,
		KilledByClaim: target.KilledByClaim,
	}
}

// Explanation is a verdict as JSON has it.
type Explanation struct {
	Number   int64    `json:"number"`
	Tick     sim.Tick `json:"tick"`
	Type     string   `json:"type"`
	Result   Result   `json:"result"`
	Finding  Result   `json:"finding"`
	Reason   string   `json:"reason,omitempty"`
	Sentence string   `json:"sentence"`

	Shooter Player        `json:"shooter"`
	Shot    int64         `json:"shot"`
	Held    bool          `json:"held"`
	Weapon  string        `json:"weapon"`
	Judge   message.Judge `json:"judge"`
	RTT     float64       `json:"rtt_ms"`
	Stalled bool          `json:"stalled"`
	Beam    sim.Time      `json:"beam,omitempty"` // the same for the shots of one pull of its trigger

	Asked     viewJSON `json:"view_asked,omitzero"`
	Used      viewJSON `json:"view_used,omitzero"`
	Clamp     string   `json:"clamp"`
	Rewind    float64  `json:"rewind_ms"`
	FarRewind float64  `json:"far_rewind_ms,omitempty"` // the part of it that is for a far target

	Allowance allowanceJSON `json:"allowance,omitzero"`

	Camera point   `json:"camera"`
	Aim    point   `json:"aim"`
	AimGap float64 `json:"aim_gap_deg"`
	Origin point   `json:"origin"`
	Recoil float64 `json:"recoil_deg"`
	Jammed bool    `json:"jammed"`

	Cone coneJSON `json:"cone,omitzero"`

	Bullets      []bulletJSON        `json:"bullets"`
	Target       *targetJSON         `json:"target,omitempty"`
	Damage       int                 `json:"damage"`
	Healed       int                 `json:"healed,omitempty"`
	Wounds       []woundJSON         `json:"wounds"`
	EntityWounds []entityWoundJSON   `json:"entity_wounds,omitempty"`
	Poses        []poseJSON          `json:"poses"`
	Entities     []EntityExplanation `json:"entities,omitempty"`
	Claim        *claimJSON          `json:"claim,omitempty"`
}

func durationMS(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

type point = [3]float64

func pointOf(v geom.Vec3) point { return point{v.X, v.Y, v.Z} }

type viewJSON struct {
	From     sim.Tick `json:"from"`
	To       sim.Tick `json:"to"`
	Fraction float64  `json:"fraction"`
}

func viewOf(v history.View) viewJSON { return viewJSON{v.From, v.To, v.Fraction.Float()} }

type coneJSON struct {
	Angle  float64 `json:"angle_deg"`
	Base   float64 `json:"base_deg"`
	Firing float64 `json:"firing_deg"`
	Moving float64 `json:"moving_deg"`
	InAir  float64 `json:"in_air_deg"`
	Scale  float64 `json:"scale"`
	Sights float64 `json:"sights"`
}

func coneOf(c *weapons.Cone) coneJSON {
	return coneJSON{c.Angle.Degrees(), c.Base.Degrees(), c.Firing.Degrees(), c.Moving.Degrees(), c.InAir.Degrees(), c.Scale, c.Sights}
}

type bulletJSON struct {
	Direction point       `json:"direction"`
	Spread    float64     `json:"spread_deg"`
	Met       string      `json:"met"`
	Body      *sim.BodyID `json:"body,omitempty"`
	Cover     string      `json:"cover,omitempty"`
	Entity    *entityJSON `json:"entity,omitempty"`
	Distance  float64     `json:"distance_m"`
	End       point       `json:"end"`

	Segments []SegmentExplanation `json:"segments"`
	WentOff  bool                 `json:"went_off,omitempty"`
}

type entityJSON struct {
	ID   sim.EntityID `json:"id"`
	Kind string       `json:"kind"`
}

type entityWoundJSON struct {
	entityJSON
	Damage int  `json:"damage"`
	Broken bool `json:"broken"`
}

type targetJSON struct {
	Player
	Relation string  `json:"relation"`
	Part     string  `json:"part"`
	Bullet   uint8   `json:"bullet"`
	Gap      float64 `json:"gap_m"`

	Ended         string   `json:"ended,omitempty"`
	EndedTick     sim.Tick `json:"ended_tick,omitempty"`
	Extrapolated  bool     `json:"extrapolated,omitempty"`
	KilledByClaim bool     `json:"killed_by_claim,omitempty"`
}

type woundJSON struct {
	Victim   Player `json:"victim"`
	Part     string `json:"part"`
	Result   string `json:"result"`
	Damage   int    `json:"damage"`
	Absorbed int    `json:"absorbed,omitempty"`
	Fatal    bool   `json:"fatal"`
	Healed   int    `json:"healed,omitempty"`
	Worth    int    `json:"worth,omitempty"`
	Adjusted bool   `json:"adjusted,omitempty"`
	Unseen   bool   `json:"unseen,omitempty"`
}

type poseJSON struct {
	Body   sim.BodyID `json:"body"`
	Kind   string     `json:"kind"`
	Health int        `json:"health"`
	Pos    point      `json:"position"`
	Facing [4]float64 `json:"facing"`
	Aim    point      `json:"aim"`
	Crouch float64    `json:"crouch"`
	Prone  float64    `json:"prone,omitempty"`
	Lean   float64    `json:"lean,omitempty"`
	Clips  []clipJSON `json:"clips,omitempty"`
}

type clipJSON struct {
	Name   string  `json:"name"` // in the model's file; empty for one that was made for it
	Phase  float64 `json:"phase"`
	Weight float64 `json:"weight"`
}

type claimJSON struct {
	Pos     point   `json:"position"`
	Opinion string  `json:"shadow"`
	Miss    float64 `json:"shadow_miss_m"`
}
