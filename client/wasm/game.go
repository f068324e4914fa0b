package wasm

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// gameJSON returns what a host needs of a game in order to draw it.
func gameJSON(g *message.Game) object {
	views := [...]string{sim.FirstPerson: "first", sim.ThirdPerson: "third", sim.TopDown: "top-down"}
	return object{
		"name", g.Name,
		"view", views[g.Physics.Perspective],
		"tickRate", g.TickRate,
		"maxRewind", g.MaxRewind,
		"maxRtt", g.MaxRTT(),
		"boom", g.Camera.Boom,
		"sendPolicy", object{"aimThreshold", g.Send.AimThreshold, "minInterval", g.Send.MinInterval, "maxSilence", g.Send.MaxSilence},
		"kinds", array(g.Kinds, kindJSON),
		"weapons", array(g.Weapons, weaponJSON),
		"loadouts", array(g.Loadouts, func(l *weapons.Loadout) any {
			return object{"name", l.Name, "weapons", array(l.Weapons, func(index *uint8) any { return *index })}
		}),
		"covers", array(g.Physics.Covers, func(c *sim.Cover) any { return c.Name }),
	}
}

func kindJSON(k *sim.Kind) object {
	return object{
		"name", k.Name,
		"health", k.Health,
		"eye", object{"standing", k.Shape.Eye.Standing, "crouched", k.Shape.Eye.Crouched},
		"hitboxes", array(k.Shape.Hitboxes, func(h *sim.Hitbox) any { return object{"part", h.Part, "radius", h.Radius} }),
	}
}

func weaponJSON(w *weapons.Spec) object {
	modes := [...]string{weapons.Automatic: "automatic", weapons.Semi: "semi", weapons.Burst: "burst"}
	return object{
		"name", w.Name,
		"mode", modes[w.Mode],
		"interval", w.Interval,
		"magazine", w.Magazine,
		"endless", w.Reserve == 0 && !w.NoReload,
		"reload", w.Reload,
		"muzzle", w.Muzzle,
		"range", w.Range,
		"spread", w.Spread,
		"pellets", w.Bullets(),
		"damage", w.Damage,
		"speed", w.Projectile.Speed,
		"splashRadius", w.Splash.Radius,
	}
}
