// Code generated from the Go API by server/script/generate. DO NOT EDIT.

package script

import (
	"github.com/dop251/goja"
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/entity"
	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/script/internal/extra"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/nav"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
	"time"
)

const (
	hookAdmit        hook = 0
	hookBreak        hook = 1
	hookDamage       hook = 2
	hookDrop         hook = 3
	hookEnter        hook = 4
	hookEntityDamage hook = 5
	hookEvent        hook = 6
	hookExit         hook = 7
	hookHeal         hook = 8
	hookJoin         hook = 9
	hookKill         hook = 10
	hookLeave        hook = 11
	hookMatchBegan   hook = 12
	hookPickup       hook = 13
	hookRoundBegan   hook = 14
	hookSpawn        hook = 15
	hookTeams        hook = 16
	hookTick         hook = 17
	hookTouch        hook = 18
)

var hookNames = [...]string{
	hookAdmit:        "admit",
	hookBreak:        "break",
	hookDamage:       "damage",
	hookDrop:         "drop",
	hookEnter:        "enter",
	hookEntityDamage: "entityDamage",
	hookEvent:        "event",
	hookExit:         "exit",
	hookHeal:         "heal",
	hookJoin:         "join",
	hookKill:         "kill",
	hookLeave:        "leave",
	hookMatchBegan:   "matchBegan",
	hookPickup:       "pickup",
	hookRoundBegan:   "roundBegan",
	hookSpawn:        "spawn",
	hookTeams:        "teams",
	hookTick:         "tick",
	hookTouch:        "touch",
}

func (s *hooks) Admit(r *room.Room, who room.Candidate) string {
	if rt := s.runtimeFor(r, hookAdmit); rt != nil {
		var result string
		take := func(v goja.Value) { result = rt.toOptionalString(v, "what it returns") }
		if s.call(hookAdmit, take, rt.fromRoom(r), rt.fromCandidate(who)) {
			return result
		}
	}
	return s.Rules.Admit(r, who)
}

func (s *hooks) Break(r *room.Room, entity sim.EntityID, attacker sim.BodyID) {
	if rt := s.runtimeFor(r, hookBreak); rt != nil {
		if s.call(hookBreak, nil, rt.fromRoom(r), rt.fromEntityID(entity), rt.fromBodyID(attacker)) {
			return
		}
	}
	s.Rules.Break(r, entity, attacker)
}

func (s *hooks) Damage(r *room.Room, damage room.Damage) int {
	if rt := s.runtimeFor(r, hookDamage); rt != nil {
		var result int
		take := func(v goja.Value) { result = toInteger[int](rt, v, "what it returns") }
		if s.call(hookDamage, take, rt.fromRoom(r), rt.fromDamage(damage)) {
			return result
		}
	}
	return s.Rules.Damage(r, damage)
}

func (s *hooks) Drop(r *room.Room, entity sim.EntityID, carrier sim.BodyID) {
	if rt := s.runtimeFor(r, hookDrop); rt != nil {
		if s.call(hookDrop, nil, rt.fromRoom(r), rt.fromEntityID(entity), rt.fromBodyID(carrier)) {
			return
		}
	}
	s.Rules.Drop(r, entity, carrier)
}

func (s *hooks) Enter(r *room.Room, body sim.BodyID, volume level.Volume) {
	if rt := s.runtimeFor(r, hookEnter); rt != nil {
		if s.call(hookEnter, nil, rt.fromRoom(r), rt.fromBodyID(body), rt.fromVolume(volume)) {
			return
		}
	}
	s.Rules.Enter(r, body, volume)
}

func (s *hooks) EntityDamage(r *room.Room, attacker sim.BodyID, entity sim.EntityID, amount int) int {
	if rt := s.runtimeFor(r, hookEntityDamage); rt != nil {
		var result int
		take := func(v goja.Value) { result = toInteger[int](rt, v, "what it returns") }
		if s.call(hookEntityDamage, take, rt.fromRoom(r), rt.fromBodyID(attacker), rt.fromEntityID(entity), rt.fromInt(int64(amount))) {
			return result
		}
	}
	return s.Rules.EntityDamage(r, attacker, entity, amount)
}

func (s *hooks) Event(r *room.Room, player sim.BodyID, name string, data string) {
	if rt := s.runtimeFor(r, hookEvent); rt != nil {
		if s.call(hookEvent, nil, rt.fromRoom(r), rt.fromBodyID(player), rt.fromString(name), rt.fromString(data)) {
			return
		}
	}
	s.Rules.Event(r, player, name, data)
}

func (s *hooks) Exit(r *room.Room, body sim.BodyID, volume level.Volume) {
	if rt := s.runtimeFor(r, hookExit); rt != nil {
		if s.call(hookExit, nil, rt.fromRoom(r), rt.fromBodyID(body), rt.fromVolume(volume)) {
			return
		}
	}
	s.Rules.Exit(r, body, volume)
}

func (s *hooks) Heal(r *room.Room, healing room.Healing) int {
	if rt := s.runtimeFor(r, hookHeal); rt != nil {
		var result int
		take := func(v goja.Value) { result = toInteger[int](rt, v, "what it returns") }
		if s.call(hookHeal, take, rt.fromRoom(r), rt.fromHealing(healing)) {
			return result
		}
	}
	return s.Rules.Heal(r, healing)
}

func (s *hooks) Join(r *room.Room, player sim.BodyID) {
	if rt := s.runtimeFor(r, hookJoin); rt != nil {
		if s.call(hookJoin, nil, rt.fromRoom(r), rt.fromBodyID(player)) {
			return
		}
	}
	s.Rules.Join(r, player)
}

func (s *hooks) Kill(r *room.Room, kill message.Kill) {
	if rt := s.runtimeFor(r, hookKill); rt != nil {
		if s.call(hookKill, nil, rt.fromRoom(r), rt.fromKill(kill)) {
			return
		}
	}
	s.Rules.Kill(r, kill)
}

func (s *hooks) Leave(r *room.Room, player sim.BodyID) {
	if rt := s.runtimeFor(r, hookLeave); rt != nil {
		if s.call(hookLeave, nil, rt.fromRoom(r), rt.fromBodyID(player)) {
			return
		}
	}
	s.Rules.Leave(r, player)
}

func (s *hooks) MatchBegan(r *room.Room) {
	if rt := s.runtimeFor(r, hookMatchBegan); rt != nil {
		if s.call(hookMatchBegan, nil, rt.fromRoom(r)) {
			return
		}
	}
	s.Rules.MatchBegan(r)
}

func (s *hooks) Pickup(r *room.Room, body sim.BodyID, entity sim.EntityID) bool {
	if rt := s.runtimeFor(r, hookPickup); rt != nil {
		var result bool
		take := func(v goja.Value) { result = rt.toBool(v, "what it returns") }
		if s.call(hookPickup, take, rt.fromRoom(r), rt.fromBodyID(body), rt.fromEntityID(entity)) {
			return result
		}
	}
	return s.Rules.Pickup(r, body, entity)
}

func (s *hooks) RoundBegan(r *room.Room) {
	if rt := s.runtimeFor(r, hookRoundBegan); rt != nil {
		if s.call(hookRoundBegan, nil, rt.fromRoom(r)) {
			return
		}
	}
	s.Rules.RoundBegan(r)
}

func (s *hooks) Spawn(r *room.Room, player sim.BodyID) room.Placement {
	if rt := s.runtimeFor(r, hookSpawn); rt != nil {
		var result room.Placement
		take := func(v goja.Value) { result = rt.toPlacement(v, "what it returns") }
		if s.call(hookSpawn, take, rt.fromRoom(r), rt.fromBodyID(player)) {
			return result
		}
	}
	return s.Rules.Spawn(r, player)
}

func (s *hooks) Teams(r *room.Room) room.Teams {
	if rt := s.runtimeFor(r, hookTeams); rt != nil {
		var result room.Teams
		take := func(v goja.Value) { result = rt.toTeams(v, "what it returns") }
		if s.call(hookTeams, take, rt.fromRoom(r)) {
			return result
		}
	}
	return s.Rules.Teams(r)
}

func (s *hooks) Tick(r *room.Room) {
	if rt := s.runtimeFor(r, hookTick); rt != nil {
		if s.call(hookTick, nil, rt.fromRoom(r)) {
			return
		}
	}
	s.Rules.Tick(r)
}

func (s *hooks) Touch(r *room.Room, body sim.BodyID, entity sim.EntityID) {
	if rt := s.runtimeFor(r, hookTouch); rt != nil {
		if s.call(hookTouch, nil, rt.fromRoom(r), rt.fromBodyID(body), rt.fromEntityID(entity)) {
			return
		}
	}
	s.Rules.Touch(r, body, entity)
}

func baseMethods() []method[room.Rules] {
	return []method[room.Rules]{
		{"admit", 2, func(rt *Runtime, self room.Rules, call goja.FunctionCall) goja.Value {
			arg0 := rt.toRoom(call.Argument(0), "room")
			arg1 := rt.toCandidate(call.Argument(1), "who")
			result0 := self.Admit(arg0, arg1)
			return rt.fromString(result0)
		}},
		{"break", 3, func(rt *Runtime, self room.Rules, call goja.FunctionCall) goja.Value {
			arg0 := rt.toRoom(call.Argument(0), "room")
			arg1 := rt.toEntityID(call.Argument(1), "entity")
			arg2 := rt.toBodyID(call.Argument(2), "attacker")
			self.Break(arg0, arg1, arg2)
			return goja.Undefined()
		}},
		{"damage", 2, func(rt *Runtime, self room.Rules, call goja.FunctionCall) goja.Value {
			arg0 := rt.toRoom(call.Argument(0), "room")
			arg1 := rt.toDamage(call.Argument(1), "damage")
			result0 := self.Damage(arg0, arg1)
			return rt.fromInt(int64(result0))
		}},
		{"drop", 3, func(rt *Runtime, self room.Rules, call goja.FunctionCall) goja.Value {
			arg0 := rt.toRoom(call.Argument(0), "room")
			arg1 := rt.toEntityID(call.Argument(1), "entity")
			arg2 := rt.toBodyID(call.Argument(2), "carrier")
			self.Drop(arg0, arg1, arg2)
			return goja.Undefined()
		}},
		{"enter", 3, func(rt *Runtime, self room.Rules, call goja.FunctionCall) goja.Value {
			arg0 := rt.toRoom(call.Argument(0), "room")
			arg1 := rt.toBodyID(call.Argument(1), "body")
			arg2 := rt.toVolume(call.Argument(2), "volume")
			self.Enter(arg0, arg1, arg2)
			return goja.Undefined()
		}},
		{"entityDamage", 4, func(rt *Runtime, self room.Rules, call goja.FunctionCall) goja.Value {
			arg0 := rt.toRoom(call.Argument(0), "room")
			arg1 := rt.toBodyID(call.Argument(1), "attacker")
			arg2 := rt.toEntityID(call.Argument(2), "entity")
			arg3 := toInteger[int](rt, call.Argument(3), "amount")
			result0 := self.EntityDamage(arg0, arg1, arg2, arg3)
			return rt.fromInt(int64(result0))
		}},
		{"event", 4, func(rt *Runtime, self room.Rules, call goja.FunctionCall) goja.Value {
			arg0 := rt.toRoom(call.Argument(0), "room")
			arg1 := rt.toBodyID(call.Argument(1), "player")
			arg2 := rt.toString(call.Argument(2), "name")
			arg3 := rt.toString(call.Argument(3), "data")
			self.Event(arg0, arg1, arg2, arg3)
			return goja.Undefined()
		}},
		{"exit", 3, func(rt *Runtime, self room.Rules, call goja.FunctionCall) goja.Value {
			arg0 := rt.toRoom(call.Argument(0), "room")
			arg1 := rt.toBodyID(call.Argument(1), "body")
			arg2 := rt.toVolume(call.Argument(2), "volume")
			self.Exit(arg0, arg1, arg2)
			return goja.Undefined()
		}},
		{"heal", 2, func(rt *Runtime, self room.Rules, call goja.FunctionCall) goja.Value {
			arg0 := rt.toRoom(call.Argument(0), "room")
			arg1 := rt.toHealing(call.Argument(1), "healing")
			result0 := self.Heal(arg0, arg1)
			return rt.fromInt(int64(result0))
		}},
		{"join", 2, func(rt *Runtime, self room.Rules, call goja.FunctionCall) goja.Value {
			arg0 := rt.toRoom(call.Argument(0), "room")
			arg1 := rt.toBodyID(call.Argument(1), "player")
			self.Join(arg0, arg1)
			return goja.Undefined()
		}},
		{"kill", 2, func(rt *Runtime, self room.Rules, call goja.FunctionCall) goja.Value {
			arg0 := rt.toRoom(call.Argument(0), "room")
			arg1 := rt.toKill(call.Argument(1), "kill")
			self.Kill(arg0, arg1)
			return goja.Undefined()
		}},
		{"leave", 2, func(rt *Runtime, self room.Rules, call goja.FunctionCall) goja.Value {
			arg0 := rt.toRoom(call.Argument(0), "room")
			arg1 := rt.toBodyID(call.Argument(1), "player")
			self.Leave(arg0, arg1)
			return goja.Undefined()
		}},
		{"matchBegan", 1, func(rt *Runtime, self room.Rules, call goja.FunctionCall) goja.Value {
			arg0 := rt.toRoom(call.Argument(0), "room")
			self.MatchBegan(arg0)
			return goja.Undefined()
		}},
		{"pickup", 3, func(rt *Runtime, self room.Rules, call goja.FunctionCall) goja.Value {
			arg0 := rt.toRoom(call.Argument(0), "room")
			arg1 := rt.toBodyID(call.Argument(1), "body")
			arg2 := rt.toEntityID(call.Argument(2), "entity")
			result0 := self.Pickup(arg0, arg1, arg2)
			return rt.fromBool(result0)
		}},
		{"roundBegan", 1, func(rt *Runtime, self room.Rules, call goja.FunctionCall) goja.Value {
			arg0 := rt.toRoom(call.Argument(0), "room")
			self.RoundBegan(arg0)
			return goja.Undefined()
		}},
		{"spawn", 2, func(rt *Runtime, self room.Rules, call goja.FunctionCall) goja.Value {
			arg0 := rt.toRoom(call.Argument(0), "room")
			arg1 := rt.toBodyID(call.Argument(1), "player")
			result0 := self.Spawn(arg0, arg1)
			return rt.fromPlacement(result0)
		}},
		{"teams", 1, func(rt *Runtime, self room.Rules, call goja.FunctionCall) goja.Value {
			arg0 := rt.toRoom(call.Argument(0), "room")
			result0 := self.Teams(arg0)
			return rt.fromTeams(result0)
		}},
		{"tick", 1, func(rt *Runtime, self room.Rules, call goja.FunctionCall) goja.Value {
			arg0 := rt.toRoom(call.Argument(0), "room")
			self.Tick(arg0)
			return goja.Undefined()
		}},
		{"touch", 3, func(rt *Runtime, self room.Rules, call goja.FunctionCall) goja.Value {
			arg0 := rt.toRoom(call.Argument(0), "room")
			arg1 := rt.toBodyID(call.Argument(1), "body")
			arg2 := rt.toEntityID(call.Argument(2), "entity")
			self.Touch(arg0, arg1, arg2)
			return goja.Undefined()
		}},
	}
}

func moduleFunctions() []method[struct{}] {
	return []method[struct{}]{
		{"distance", 2, func(rt *Runtime, self struct{}, call goja.FunctionCall) goja.Value {
			arg0 := rt.toVec3(call.Argument(0), "a")
			arg1 := rt.toVec3(call.Argument(1), "b")
			result0 := extra.Distance(arg0, arg1)
			return rt.fromNumber(result0)
		}},
		{"add", 2, func(rt *Runtime, self struct{}, call goja.FunctionCall) goja.Value {
			arg0 := rt.toVec3(call.Argument(0), "a")
			arg1 := rt.toVec3(call.Argument(1), "b")
			result0 := extra.Add(arg0, arg1)
			return rt.fromVec3(result0)
		}},
		{"subtract", 2, func(rt *Runtime, self struct{}, call goja.FunctionCall) goja.Value {
			arg0 := rt.toVec3(call.Argument(0), "a")
			arg1 := rt.toVec3(call.Argument(1), "b")
			result0 := extra.Subtract(arg0, arg1)
			return rt.fromVec3(result0)
		}},
		{"scale", 2, func(rt *Runtime, self struct{}, call goja.FunctionCall) goja.Value {
			arg0 := rt.toVec3(call.Argument(0), "v")
			arg1 := rt.toNumber(call.Argument(1), "by")
			result0 := extra.Scale(arg0, arg1)
			return rt.fromVec3(result0)
		}},
		{"dot", 2, func(rt *Runtime, self struct{}, call goja.FunctionCall) goja.Value {
			arg0 := rt.toVec3(call.Argument(0), "a")
			arg1 := rt.toVec3(call.Argument(1), "b")
			result0 := extra.Dot(arg0, arg1)
			return rt.fromNumber(result0)
		}},
		{"cross", 2, func(rt *Runtime, self struct{}, call goja.FunctionCall) goja.Value {
			arg0 := rt.toVec3(call.Argument(0), "a")
			arg1 := rt.toVec3(call.Argument(1), "b")
			result0 := extra.Cross(arg0, arg1)
			return rt.fromVec3(result0)
		}},
		{"length", 1, func(rt *Runtime, self struct{}, call goja.FunctionCall) goja.Value {
			arg0 := rt.toVec3(call.Argument(0), "v")
			result0 := extra.Length(arg0)
			return rt.fromNumber(result0)
		}},
		{"normalize", 1, func(rt *Runtime, self struct{}, call goja.FunctionCall) goja.Value {
			arg0 := rt.toVec3(call.Argument(0), "v")
			result0 := extra.Normalize(arg0)
			return rt.fromVec3(result0)
		}},
		{"aimAlong", 1, func(rt *Runtime, self struct{}, call goja.FunctionCall) goja.Value {
			arg0 := rt.toVec3(call.Argument(0), "dir")
			result0 := extra.AimAlong(arg0)
			return rt.fromAim(result0)
		}},
		{"direction", 1, func(rt *Runtime, self struct{}, call goja.FunctionCall) goja.Value {
			arg0 := rt.toAim(call.Argument(0), "aim")
			result0 := extra.Direction(arg0)
			return rt.fromVec3(result0)
		}},
	}
}

func roomMethods() []method[*room.Room] {
	return []method[*room.Room]{
		{"add", 2, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toTeam(call.Argument(0), "team")
			arg1 := rt.toPlacement(call.Argument(1), "placement")
			result0, result1 := self.Add(arg0, arg1)
			if !result1 {
				return goja.Null()
			}
			return rt.fromBodyID(result0)
		}},
		{"addAmmo", 3, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "id")
			arg1 := rt.toString(call.Argument(1), "weapon")
			arg2 := toInteger[int](rt, call.Argument(2), "rounds")
			result0 := self.AddAmmo(arg0, arg1, arg2)
			rt.throwIf(result0)
			return goja.Undefined()
		}},
		{"alive", 0, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			result0 := self.Alive()
			return rt.fromBodySet(result0)
		}},
		{"ammo", 2, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "id")
			arg1 := rt.toString(call.Argument(1), "weapon")
			result0, result1 := self.Ammo(arg0, arg1)
			if !result1 {
				return goja.Null()
			}
			return rt.fromAmmo(result0)
		}},
		{"armour", 1, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "id")
			result0 := self.Armour(arg0)
			return rt.fromInt(int64(result0))
		}},
		{"attach", 2, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toEntityID(call.Argument(0), "id")
			arg1 := rt.toBodyID(call.Argument(1), "carrier")
			result0 := self.Attach(arg0, arg1)
			rt.throwIf(result0)
			return goja.Undefined()
		}},
		{"attachAt", 3, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toEntityID(call.Argument(0), "id")
			arg1 := rt.toBodyID(call.Argument(1), "carrier")
			arg2 := rt.toVec3(call.Argument(2), "offset")
			result0 := self.AttachAt(arg0, arg1, arg2)
			rt.throwIf(result0)
			return goja.Undefined()
		}},
		{"attachToEntity", 2, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toEntityID(call.Argument(0), "id")
			arg1 := rt.toEntityID(call.Argument(1), "parent")
			result0 := self.AttachToEntity(arg0, arg1)
			rt.throwIf(result0)
			return goja.Undefined()
		}},
		{"away", 0, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			result0 := self.Away()
			return rt.fromBodySet(result0)
		}},
		{"blast", 3, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "attacker")
			arg1 := rt.toVec3(call.Argument(1), "centre")
			arg2 := rt.toSplash(call.Argument(2), "splash")
			result0 := self.Blast(arg0, arg1, arg2)
			rt.throwIf(result0)
			return goja.Undefined()
		}},
		{"body", 1, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "id")
			result0 := self.Body(arg0)
			return rt.fromBody(result0)
		}},
		{"bots", 0, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			result0 := self.Bots()
			return rt.fromBodySet(result0)
		}},
		{"capacity", 0, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			result0 := self.Capacity()
			return rt.fromInt(int64(result0))
		}},
		{"carried", 1, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "carrier")
			result0 := self.Carried(arg0)
			return rt.fromEntityID(result0)
		}},
		{"changeLevel", 1, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toString(call.Argument(0), "name")
			result0 := self.ChangeLevel(arg0)
			rt.throwIf(result0)
			return goja.Undefined()
		}},
		{"chest", 1, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "id")
			result0 := extra.Chest(self, arg0)
			return rt.fromVec3(result0)
		}},
		{"closeDoor", 1, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toEntityID(call.Argument(0), "id")
			result0 := self.CloseDoor(arg0)
			rt.throwIf(result0)
			return goja.Undefined()
		}},
		{"create", 2, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toString(call.Argument(0), "kind")
			arg1 := rt.toVec3(call.Argument(1), "pos")
			result0, result1 := self.Create(arg0, arg1)
			rt.throwIf(result1)
			return rt.fromEntityID(result0)
		}},
		{"culls", 0, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			result0 := self.Culls()
			return rt.fromBool(result0)
		}},
		{"damage", 3, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "attacker")
			arg1 := rt.toBodyID(call.Argument(1), "victim")
			arg2 := toInteger[int](rt, call.Argument(2), "amount")
			self.Damage(arg0, arg1, arg2)
			return goja.Undefined()
		}},
		{"damageEntity", 3, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "attacker")
			arg1 := rt.toEntityID(call.Argument(1), "id")
			arg2 := toInteger[int](rt, call.Argument(2), "amount")
			result0 := self.DamageEntity(arg0, arg1, arg2)
			rt.throwIf(result0)
			return goja.Undefined()
		}},
		{"detach", 1, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toEntityID(call.Argument(0), "id")
			result0 := self.Detach(arg0)
			rt.throwIf(result0)
			return goja.Undefined()
		}},
		{"drive", 2, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "id")
			arg1 := rt.toInput(call.Argument(1), "input")
			self.Drive(arg0, arg1)
			return goja.Undefined()
		}},
		{"endMatch", 2, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toTeam(call.Argument(0), "team")
			arg1 := rt.toBodyID(call.Argument(1), "player")
			self.EndMatch(arg0, arg1)
			return goja.Undefined()
		}},
		{"endState", 2, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "id")
			arg1 := rt.toString(call.Argument(1), "state")
			result0 := self.EndState(arg0, arg1)
			rt.throwIf(result0)
			return goja.Undefined()
		}},
		{"entities", 1, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			var arg0 string
			if given(call.Argument(0)) {
				arg0 = rt.toString(call.Argument(0), "kind")
			}
			result0 := self.Entities(arg0)
			return fromSeq(rt, result0, func(v room.Entity) goja.Value { return rt.fromEntity(v) })
		}},
		{"entity", 1, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toEntityID(call.Argument(0), "id")
			result0, result1 := self.Entity(arg0)
			if !result1 {
				return goja.Null()
			}
			return rt.fromEntity(result0)
		}},
		{"everyone", 0, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			result0 := self.Everyone()
			return rt.fromBodySet(result0)
		}},
		{"eye", 1, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "id")
			result0 := extra.Eye(self, arg0)
			return rt.fromVec3(result0)
		}},
		{"field", 2, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toEntityID(call.Argument(0), "id")
			arg1 := rt.toString(call.Argument(1), "name")
			result0 := self.Field(arg0, arg1)
			return rt.fromFieldValue(result0)
		}},
		{"findPlayer", 1, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toString(call.Argument(0), "playerId")
			result0 := self.FindPlayer(arg0)
			return rt.fromBodyID(result0)
		}},
		{"following", 1, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "id")
			result0 := self.Following(arg0)
			return rt.fromBodyID(result0)
		}},
		{"freeSeats", 0, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			result0 := self.FreeSeats()
			return rt.fromInt(int64(result0))
		}},
		{"freeSpawn", 2, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toTeam(call.Argument(0), "team")
			var arg1 []level.Spawn
			if given(call.Argument(1)) {
				arg1 = toSlice(call.Argument(1), "spawns", func(v goja.Value, what string) level.Spawn {
					return rt.toSpawn(v, what)
				})
			}
			result0, result1 := extra.FreeSpawn(self, arg0, arg1)
			rt.throwIf(result1)
			return rt.fromSpawn(result0)
		}},
		{"game", 0, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			result0 := self.Game()
			return rt.fromGame(*result0)
		}},
		{"give", 2, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "id")
			arg1 := rt.toString(call.Argument(1), "weapon")
			result0 := self.Give(arg0, arg1)
			rt.throwIf(result0)
			return goja.Undefined()
		}},
		{"givenTeam", 1, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "id")
			result0 := self.GivenTeam(arg0)
			return rt.fromTeam(result0)
		}},
		{"grant", 2, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "id")
			arg1 := rt.toGift(call.Argument(1), "gift")
			result0, result1 := self.Grant(arg0, arg1)
			rt.throwIf(result1)
			return rt.fromBool(result0)
		}},
		{"heal", 2, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "id")
			arg1 := toInteger[int](rt, call.Argument(1), "amount")
			self.Heal(arg0, arg1)
			return goja.Undefined()
		}},
		{"heldSeats", 0, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			result0 := self.HeldSeats()
			return rt.fromInt(int64(result0))
		}},
		{"heldSeatsOn", 1, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toTeam(call.Argument(0), "team")
			result0 := self.HeldSeatsOn(arg0)
			return rt.fromInt(int64(result0))
		}},
		{"hide", 3, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "body")
			arg1 := rt.toViewer(call.Argument(1), "viewer")
			arg2 := rt.toBool(call.Argument(2), "hidden")
			self.Hide(arg0, arg1, arg2)
			return goja.Undefined()
		}},
		{"holding", 2, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "id")
			arg1 := rt.toString(call.Argument(1), "button")
			result0 := self.Holding(arg0, arg1)
			return rt.fromBool(result0)
		}},
		{"inSight", 2, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toVec3(call.Argument(0), "from")
			arg1 := rt.toVec3(call.Argument(1), "to")
			result0 := self.InSight(arg0, arg1)
			return rt.fromBool(result0)
		}},
		{"inState", 2, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "id")
			arg1 := rt.toString(call.Argument(1), "state")
			result0, result1 := extra.InState(self, arg0, arg1)
			rt.throwIf(result1)
			return rt.fromBool(result0)
		}},
		{"input", 1, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "id")
			result0 := self.Input(arg0)
			return rt.fromInput(result0)
		}},
		{"isAlive", 1, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "id")
			result0 := extra.IsAlive(self, arg0)
			return rt.fromBool(result0)
		}},
		{"isBot", 1, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "id")
			result0 := self.IsBot(arg0)
			return rt.fromBool(result0)
		}},
		{"isPlayer", 1, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "id")
			result0 := extra.IsPlayer(self, arg0)
			return rt.fromBool(result0)
		}},
		{"isSpectator", 1, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "id")
			result0 := self.IsSpectator(arg0)
			return rt.fromBool(result0)
		}},
		{"judge", 0, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			result0 := self.Judge()
			return rt.fromJudge(result0)
		}},
		{"kick", 2, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "id")
			var arg1 string
			if given(call.Argument(1)) {
				arg1 = rt.toString(call.Argument(1), "text")
			}
			self.Kick(arg0, arg1)
			return goja.Undefined()
		}},
		{"largestParty", 0, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			result0 := self.LargestParty()
			return rt.fromInt(int64(result0))
		}},
		{"legacy", 0, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			result0 := self.Legacy()
			return rt.fromBool(result0)
		}},
		{"level", 0, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			result0 := extra.Level(self)
			return rt.fromLevel(result0)
		}},
		{"levelName", 0, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			result0 := self.LevelName()
			return rt.fromString(result0)
		}},
		{"levelNames", 0, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			result0 := self.LevelNames()
			return fromSlice(rt, result0, func(v string) goja.Value { return rt.fromString(v) })
		}},
		{"loading", 0, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			result0 := self.Loading()
			return rt.fromBodySet(result0)
		}},
		{"lockDoor", 2, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toEntityID(call.Argument(0), "id")
			arg1 := rt.toBool(call.Argument(1), "locked")
			result0 := self.LockDoor(arg0, arg1)
			rt.throwIf(result0)
			return goja.Undefined()
		}},
		{"log", 1, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toString(call.Argument(0), "text")
			self.Log(arg0)
			return goja.Undefined()
		}},
		{"looks", 1, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "id")
			result0 := self.Looks(arg0)
			return rt.fromLooks(result0)
		}},
		{"matchSize", 0, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			result0 := self.MatchSize()
			return rt.fromInt(int64(result0))
		}},
		{"moveTo", 3, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toEntityID(call.Argument(0), "id")
			arg1 := rt.toVec3(call.Argument(1), "pos")
			arg2 := rt.toSeconds(call.Argument(2), "takes")
			result0 := self.MoveTo(arg0, arg1, arg2)
			rt.throwIf(result0)
			return goja.Undefined()
		}},
		{"name", 1, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "id")
			result0 := self.Name(arg0)
			return rt.fromString(result0)
		}},
		{"navigator", 1, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "id")
			result0, result1 := extra.Navigator(self, arg0)
			rt.throwIf(result1)
			return rt.fromNavigator(result0)
		}},
		{"near", 2, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toVec3(call.Argument(0), "point")
			arg1 := rt.toReach(call.Argument(1), "within")
			result0 := extra.Near(self, arg0, arg1)
			return rt.fromBodySet(result0)
		}},
		{"nextLevel", 0, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			result0 := self.NextLevel()
			return rt.fromBool(result0)
		}},
		{"nextMatch", 0, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			self.NextMatch()
			return goja.Undefined()
		}},
		{"nextRound", 0, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			self.NextRound()
			return goja.Undefined()
		}},
		{"now", 0, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			result0 := self.Now()
			return rt.fromInt(int64(result0))
		}},
		{"openDoor", 1, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toEntityID(call.Argument(0), "id")
			result0 := self.OpenDoor(arg0)
			rt.throwIf(result0)
			return goja.Undefined()
		}},
		{"overheal", 2, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "id")
			arg1 := toInteger[int](rt, call.Argument(1), "amount")
			result0 := self.Overheal(arg0, arg1)
			rt.throwIf(result0)
			return goja.Undefined()
		}},
		{"param", 1, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toString(call.Argument(0), "name")
			result0 := self.Param(arg0)
			return rt.fromString(result0)
		}},
		{"paramFlag", 1, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toString(call.Argument(0), "name")
			result0 := self.ParamFlag(arg0)
			return rt.fromBool(result0)
		}},
		{"paramNumber", 1, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toString(call.Argument(0), "name")
			result0 := self.ParamNumber(arg0)
			return rt.fromNumber(result0)
		}},
		{"path", 3, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toVec3(call.Argument(0), "from")
			arg1 := rt.toVec3(call.Argument(1), "to")
			var arg2 uint8
			if given(call.Argument(2)) {
				arg2 = rt.toKindName(call.Argument(2), "kind")
			}
			result0, result1 := extra.Path(self, arg0, arg1, arg2)
			if !result1 {
				return goja.Null()
			}
			return fromSlice(rt, result0, func(v nav.Waypoint) goja.Value { return rt.fromWaypoint(v) })
		}},
		{"place", 2, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toEntityID(call.Argument(0), "id")
			arg1 := rt.toVec3(call.Argument(1), "pos")
			result0 := self.Place(arg0, arg1)
			rt.throwIf(result0)
			return goja.Undefined()
		}},
		{"playerField", 2, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "player")
			arg1 := rt.toString(call.Argument(1), "name")
			result0 := self.PlayerField(arg0, arg1)
			return rt.fromFieldValue(result0)
		}},
		{"playerId", 1, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "id")
			result0 := self.PlayerID(arg0)
			return rt.fromString(result0)
		}},
		{"players", 0, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			result0 := self.Players()
			return rt.fromBodySet(result0)
		}},
		{"position", 1, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "id")
			result0 := extra.Position(self, arg0)
			return rt.fromVec3(result0)
		}},
		{"push", 2, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "id")
			arg1 := rt.toVec3(call.Argument(1), "change")
			result0 := self.Push(arg0, arg1)
			rt.throwIf(result0)
			return goja.Undefined()
		}},
		{"random", 0, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			result0 := self.Random()
			return rt.fromNumber(result0)
		}},
		{"randomPlace", 1, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			var arg0 uint8
			if given(call.Argument(0)) {
				arg0 = rt.toKindName(call.Argument(0), "kind")
			}
			result0 := extra.RandomPlace(self, arg0)
			return rt.fromVec3(result0)
		}},
		{"rate", 0, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			result0 := self.Rate()
			return rt.fromInt(int64(result0))
		}},
		{"refill", 1, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "id")
			self.Refill(arg0)
			return goja.Undefined()
		}},
		{"remove", 1, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "id")
			self.Remove(arg0)
			return goja.Undefined()
		}},
		{"removeEntity", 1, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toEntityID(call.Argument(0), "id")
			result0 := self.RemoveEntity(arg0)
			rt.throwIf(result0)
			return goja.Undefined()
		}},
		{"restoreEntities", 0, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			result0 := self.RestoreEntities()
			rt.throwIf(result0)
			return goja.Undefined()
		}},
		{"reveal", 3, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "body")
			arg1 := rt.toViewer(call.Argument(1), "viewer")
			arg2 := rt.toBool(call.Argument(2), "enabled")
			self.Reveal(arg0, arg1, arg2)
			return goja.Undefined()
		}},
		{"roomName", 0, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			result0 := self.RoomName()
			return rt.fromString(result0)
		}},
		{"scaleSpeed", 3, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "id")
			arg1 := rt.toNumber(call.Argument(1), "scale")
			arg2 := rt.toSeconds(call.Argument(2), "lasts")
			result0 := self.ScaleSpeed(arg0, arg1, arg2)
			rt.throwIf(result0)
			return goja.Undefined()
		}},
		{"score", 1, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "id")
			result0, result1 := self.Score(arg0)
			object := rt.vm.NewObject()
			_ = object.Set("kills", rt.fromInt(int64(result0)))
			_ = object.Set("deaths", rt.fromInt(int64(result1)))
			return object
		}},
		{"send", 3, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodySet(call.Argument(0), "audience")
			arg1 := rt.toString(call.Argument(1), "name")
			var arg2 string
			if given(call.Argument(2)) {
				arg2 = rt.toString(call.Argument(2), "data")
			}
			result0 := self.Send(arg0, arg1, arg2)
			rt.throwIf(result0)
			return goja.Undefined()
		}},
		{"setActive", 2, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toEntityID(call.Argument(0), "id")
			arg1 := rt.toBool(call.Argument(1), "active")
			result0 := self.SetActive(arg0, arg1)
			rt.throwIf(result0)
			return goja.Undefined()
		}},
		{"setAmmo", 3, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "id")
			arg1 := rt.toString(call.Argument(1), "weapon")
			arg2 := rt.toAmmo(call.Argument(2), "ammo")
			result0 := self.SetAmmo(arg0, arg1, arg2)
			rt.throwIf(result0)
			return goja.Undefined()
		}},
		{"setArmour", 2, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "id")
			arg1 := toInteger[int](rt, call.Argument(1), "armour")
			result0 := self.SetArmour(arg0, arg1)
			rt.throwIf(result0)
			return goja.Undefined()
		}},
		{"setEntityHealth", 2, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toEntityID(call.Argument(0), "id")
			arg1 := toInteger[int](rt, call.Argument(1), "health")
			result0 := self.SetEntityHealth(arg0, arg1)
			rt.throwIf(result0)
			return goja.Undefined()
		}},
		{"setEntityTeam", 2, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toEntityID(call.Argument(0), "id")
			arg1 := rt.toTeam(call.Argument(1), "team")
			result0 := self.SetEntityTeam(arg0, arg1)
			rt.throwIf(result0)
			return goja.Undefined()
		}},
		{"setField", 3, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toEntityID(call.Argument(0), "id")
			arg1 := rt.toString(call.Argument(1), "name")
			arg2 := rt.toAny(call.Argument(2), "value")
			result0 := extra.SetField(self, arg0, arg1, arg2)
			rt.throwIf(result0)
			return goja.Undefined()
		}},
		{"setJudge", 1, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toJudge(call.Argument(0), "judge")
			self.SetJudge(arg0)
			return goja.Undefined()
		}},
		{"setMap", 1, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toString(call.Argument(0), "name")
			result0 := self.SetMap(arg0)
			rt.throwIf(result0)
			return goja.Undefined()
		}},
		{"setOwner", 2, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toEntityID(call.Argument(0), "id")
			arg1 := rt.toBodyID(call.Argument(1), "owner")
			result0 := self.SetOwner(arg0, arg1)
			rt.throwIf(result0)
			return goja.Undefined()
		}},
		{"setParam", 2, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toString(call.Argument(0), "name")
			arg1 := rt.toAny(call.Argument(1), "value")
			result0 := extra.SetParam(self, arg0, arg1)
			rt.throwIf(result0)
			return goja.Undefined()
		}},
		{"setPlayerField", 3, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "player")
			arg1 := rt.toString(call.Argument(1), "name")
			arg2 := rt.toAny(call.Argument(2), "value")
			result0 := extra.SetPlayerField(self, arg0, arg1, arg2)
			rt.throwIf(result0)
			return goja.Undefined()
		}},
		{"setState", 2, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toString(call.Argument(0), "key")
			arg1 := rt.toString(call.Argument(1), "value")
			result0 := self.SetState(arg0, arg1)
			rt.throwIf(result0)
			return goja.Undefined()
		}},
		{"setTeam", 2, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "id")
			arg1 := rt.toTeam(call.Argument(1), "team")
			self.SetTeam(arg0, arg1)
			return goja.Undefined()
		}},
		{"showAll", 2, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "spectator")
			arg1 := rt.toBool(call.Argument(1), "enabled")
			self.ShowAll(arg0, arg1)
			return goja.Undefined()
		}},
		{"spawn", 1, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "player")
			result0 := self.Spawn(arg0)
			rt.throwIf(result0)
			return goja.Undefined()
		}},
		{"spawnAs", 2, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "id")
			arg1 := rt.toPlacement(call.Argument(1), "placement")
			result0 := self.SpawnAs(arg0, arg1)
			rt.throwIf(result0)
			return goja.Undefined()
		}},
		{"spawns", 0, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			result0 := self.Spawns()
			return fromSlice(rt, result0, func(v level.Spawn) goja.Value { return rt.fromSpawn(v) })
		}},
		{"startState", 3, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "id")
			arg1 := rt.toString(call.Argument(1), "state")
			var arg2 time.Duration
			if given(call.Argument(2)) {
				arg2 = rt.toSeconds(call.Argument(2), "lasts")
			}
			result0 := self.StartState(arg0, arg1, arg2)
			rt.throwIf(result0)
			return goja.Undefined()
		}},
		{"state", 1, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toString(call.Argument(0), "key")
			result0 := self.State(arg0)
			return rt.fromString(result0)
		}},
		{"status", 1, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "id")
			result0 := self.Status(arg0)
			return rt.fromStatus(result0)
		}},
		{"stun", 2, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "id")
			arg1 := rt.toSeconds(call.Argument(1), "lasts")
			result0 := self.Stun(arg0, arg1)
			rt.throwIf(result0)
			return goja.Undefined()
		}},
		{"take", 2, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "id")
			arg1 := rt.toString(call.Argument(1), "weapon")
			result0 := self.Take(arg0, arg1)
			rt.throwIf(result0)
			return goja.Undefined()
		}},
		{"team", 1, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "id")
			result0 := self.Team(arg0)
			return rt.fromTeam(result0)
		}},
		{"teamSlot", 1, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "id")
			result0 := self.TeamSlot(arg0)
			return rt.fromInt(int64(result0))
		}},
		{"teamSpawns", 1, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toTeam(call.Argument(0), "team")
			result0 := self.TeamSpawns(arg0)
			return fromSlice(rt, result0, func(v level.Spawn) goja.Value { return rt.fromSpawn(v) })
		}},
		{"teamToJoin", 1, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "player")
			result0 := self.TeamToJoin(arg0)
			return rt.fromTeam(result0)
		}},
		{"teleport", 2, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "id")
			arg1 := rt.toVec3(call.Argument(1), "pos")
			result0 := self.Teleport(arg0, arg1)
			rt.throwIf(result0)
			return goja.Undefined()
		}},
		{"ticks", 1, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toSeconds(call.Argument(0), "span")
			result0 := extra.Ticks(self, arg0)
			return rt.fromInt(int64(result0))
		}},
		{"time", 0, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			result0 := extra.Time(self)
			return rt.fromNumber(result0)
		}},
		{"touching", 2, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "body")
			arg1 := rt.toEntityID(call.Argument(1), "id")
			result0 := self.Touching(arg0, arg1)
			return rt.fromBool(result0)
		}},
		{"turn", 2, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toEntityID(call.Argument(0), "id")
			arg1 := rt.toRadians(call.Argument(1), "yaw")
			result0 := self.Turn(arg0, arg1)
			rt.throwIf(result0)
			return goja.Undefined()
		}},
		{"volumes", 1, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "body")
			result0 := self.Volumes(arg0)
			return fromSeq(rt, result0, func(v *level.Volume) goja.Value { return rt.fromVolume(*v) })
		}},
		{"watchesKillcam", 1, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "player")
			result0 := self.WatchesKillcam(arg0)
			return rt.fromBool(result0)
		}},
		{"withheld", 1, func(rt *Runtime, self *room.Room, call goja.FunctionCall) goja.Value {
			arg0 := rt.toBodyID(call.Argument(0), "from")
			result0 := self.Withheld(arg0)
			return rt.fromBodySet(result0)
		}},
	}
}

func levelMethods() []method[extra.Geometry] {
	return []method[extra.Geometry]{
		{"bounds", 0, func(rt *Runtime, self extra.Geometry, call goja.FunctionCall) goja.Value {
			result0 := self.Bounds()
			return rt.fromBox(result0)
		}},
		{"cast", 4, func(rt *Runtime, self extra.Geometry, call goja.FunctionCall) goja.Value {
			arg0 := rt.toVec3(call.Argument(0), "from")
			arg1 := rt.toVec3(call.Argument(1), "dir")
			arg2 := rt.toReach(call.Argument(2), "reach")
			var arg3 level.Blocks
			if given(call.Argument(3)) {
				arg3 = rt.toLayer(call.Argument(3), "layer")
			}
			result0, result1 := self.Cast(arg0, arg1, arg2, arg3)
			if !result1 {
				return goja.Null()
			}
			return rt.fromHit(result0)
		}},
		{"floorAbove", 2, func(rt *Runtime, self extra.Geometry, call goja.FunctionCall) goja.Value {
			arg0 := rt.toVec3(call.Argument(0), "feet")
			arg1 := rt.toNumber(call.Argument(1), "height")
			result0, result1 := self.FloorAbove(arg0, arg1)
			if !result1 {
				return goja.Null()
			}
			return rt.fromVec3(result0)
		}},
		{"killZ", 0, func(rt *Runtime, self extra.Geometry, call goja.FunctionCall) goja.Value {
			result0 := self.KillZ()
			return rt.fromNumber(result0)
		}},
		{"markers", 1, func(rt *Runtime, self extra.Geometry, call goja.FunctionCall) goja.Value {
			var arg0 string
			if given(call.Argument(0)) {
				arg0 = rt.toString(call.Argument(0), "pattern")
			}
			result0, result1 := self.Markers(arg0)
			rt.throwIf(result1)
			return fromSlice(rt, result0, func(v level.Marker) goja.Value { return rt.fromMarker(v) })
		}},
		{"parts", 0, func(rt *Runtime, self extra.Geometry, call goja.FunctionCall) goja.Value {
			result0 := self.Parts()
			return fromSlice(rt, result0, func(v level.Part) goja.Value { return rt.fromPart(v) })
		}},
		{"volumes", 0, func(rt *Runtime, self extra.Geometry, call goja.FunctionCall) goja.Value {
			result0 := self.Volumes()
			return fromSlice(rt, result0, func(v level.Volume) goja.Value { return rt.fromVolume(v) })
		}},
		{"volumesAt", 3, func(rt *Runtime, self extra.Geometry, call goja.FunctionCall) goja.Value {
			arg0 := rt.toVec3(call.Argument(0), "feet")
			var arg1 float64
			if given(call.Argument(1)) {
				arg1 = rt.toNumber(call.Argument(1), "radius")
			}
			var arg2 float64
			if given(call.Argument(2)) {
				arg2 = rt.toNumber(call.Argument(2), "height")
			}
			result0 := self.VolumesAt(arg0, arg1, arg2)
			return fromSlice(rt, result0, func(v level.Volume) goja.Value { return rt.fromVolume(v) })
		}},
	}
}

func navigatorMethods() []method[*extra.Pathfinder] {
	return []method[*extra.Pathfinder]{
		{"ahead", 0, func(rt *Runtime, self *extra.Pathfinder, call goja.FunctionCall) goja.Value {
			result0 := self.Ahead()
			return fromSlice(rt, result0, func(v nav.Waypoint) goja.Value { return rt.fromWaypoint(v) })
		}},
		{"avoid", 1, func(rt *Runtime, self *extra.Pathfinder, call goja.FunctionCall) goja.Value {
			arg0 := toSlice(call.Argument(0), "obstacles", func(v goja.Value, what string) nav.Obstacle {
				return rt.toObstacle(v, what)
			})
			self.Avoid(arg0)
			return goja.Undefined()
		}},
		{"done", 0, func(rt *Runtime, self *extra.Pathfinder, call goja.FunctionCall) goja.Value {
			result0 := self.Done()
			return rt.fromBool(result0)
		}},
		{"plan", 1, func(rt *Runtime, self *extra.Pathfinder, call goja.FunctionCall) goja.Value {
			arg0 := rt.toVec3(call.Argument(0), "to")
			result0 := self.Plan(arg0)
			return rt.fromBool(result0)
		}},
		{"steer", 2, func(rt *Runtime, self *extra.Pathfinder, call goja.FunctionCall) goja.Value {
			var arg0 *geom.Aim
			if given(call.Argument(0)) {
				arg0 = new(rt.toAim(call.Argument(0), "aim"))
			}
			var arg1 *float64
			if given(call.Argument(1)) {
				arg1 = new(rt.toNumber(call.Argument(1), "pace"))
			}
			result0 := self.Steer(arg0, arg1)
			return rt.fromInput(result0)
		}},
		{"stuck", 0, func(rt *Runtime, self *extra.Pathfinder, call goja.FunctionCall) goja.Value {
			result0 := self.Stuck()
			return rt.fromBool(result0)
		}},
	}
}

func deathmatchMethods() []method[*modes.Deathmatch] {
	return []method[*modes.Deathmatch]{
		{"end", 2, func(rt *Runtime, self *modes.Deathmatch, call goja.FunctionCall) goja.Value {
			arg0 := rt.toRoom(call.Argument(0), "room")
			arg1 := rt.toBodyID(call.Argument(1), "winner")
			self.End(arg0, arg1)
			return goja.Undefined()
		}},
		{"playing", 0, func(rt *Runtime, self *modes.Deathmatch, call goja.FunctionCall) goja.Value {
			result0 := self.Playing()
			return rt.fromBool(result0)
		}},
		{"respawnsAfter", 0, func(rt *Runtime, self *modes.Deathmatch, call goja.FunctionCall) goja.Value {
			result0 := self.RespawnsAfter()
			return rt.fromSeconds(result0)
		}},
	}
}

func eliminationMethods() []method[*modes.Elimination] {
	return []method[*modes.Elimination]{
		{"decideBySurvivors", 2, func(rt *Runtime, self *modes.Elimination, call goja.FunctionCall) goja.Value {
			arg0 := rt.toRoom(call.Argument(0), "room")
			arg1 := rt.toBool(call.Argument(1), "timeUp")
			result0, result1 := self.DecideBySurvivors(arg0, arg1)
			if !result1 {
				return goja.Null()
			}
			return rt.fromTeam(result0)
		}},
		{"playing", 0, func(rt *Runtime, self *modes.Elimination, call goja.FunctionCall) goja.Value {
			result0 := self.Playing()
			return rt.fromBool(result0)
		}},
		{"rematch", 1, func(rt *Runtime, self *modes.Elimination, call goja.FunctionCall) goja.Value {
			arg0 := rt.toRoom(call.Argument(0), "room")
			result0 := self.Rematch(arg0)
			rt.throwIf(result0)
			return goja.Undefined()
		}},
		{"setTeams", 2, func(rt *Runtime, self *modes.Elimination, call goja.FunctionCall) goja.Value {
			arg0 := rt.toRoom(call.Argument(0), "room")
			arg1 := [2]sim.BodySet(toSliceOfLength(call.Argument(1), "teams", 2, func(v goja.Value, what string) sim.BodySet {
				return rt.toBodySet(v, what)
			}))
			result0 := self.SetTeams(arg0, arg1)
			rt.throwIf(result0)
			return goja.Undefined()
		}},
	}
}

func coopMethods() []method[*modes.Coop] {
	return []method[*modes.Coop]{
		{"respawnsAfter", 0, func(rt *Runtime, self *modes.Coop, call goja.FunctionCall) goja.Value {
			result0 := self.RespawnsAfter()
			return rt.fromSeconds(result0)
		}},
	}
}

func captureTheFlagMethods() []method[*modes.CaptureTheFlag] {
	return []method[*modes.CaptureTheFlag]{
		{"respawnsAfter", 0, func(rt *Runtime, self *modes.CaptureTheFlag, call goja.FunctionCall) goja.Value {
			result0 := self.RespawnsAfter()
			return rt.fromSeconds(result0)
		}},
	}
}

func deathmatchSettings() []setting[*modes.Deathmatch] {
	return []setting[*modes.Deathmatch]{
		{"respawnDelay",
			func(rt *Runtime, self *modes.Deathmatch) goja.Value { return rt.fromSeconds(self.RespawnDelay) },
			func(rt *Runtime, self *modes.Deathmatch, v goja.Value) { self.RespawnDelay = rt.toSeconds(v, "it") },
		},
		{"killLimit",
			func(rt *Runtime, self *modes.Deathmatch) goja.Value { return rt.fromInt(int64(self.KillLimit)) },
			func(rt *Runtime, self *modes.Deathmatch, v goja.Value) { self.KillLimit = toInteger[int](rt, v, "it") },
		},
		{"timeLimit",
			func(rt *Runtime, self *modes.Deathmatch) goja.Value { return rt.fromSeconds(self.TimeLimit) },
			func(rt *Runtime, self *modes.Deathmatch, v goja.Value) { self.TimeLimit = rt.toSeconds(v, "it") },
		},
		{"intermission",
			func(rt *Runtime, self *modes.Deathmatch) goja.Value { return rt.fromSeconds(self.Intermission) },
			func(rt *Runtime, self *modes.Deathmatch, v goja.Value) { self.Intermission = rt.toSeconds(v, "it") },
		},
		{"kind",
			func(rt *Runtime, self *modes.Deathmatch) goja.Value { return rt.fromKindName(self.Kind) },
			func(rt *Runtime, self *modes.Deathmatch, v goja.Value) { self.Kind = rt.toKindName(v, "it") },
		},
		{"loadout",
			func(rt *Runtime, self *modes.Deathmatch) goja.Value { return rt.fromLoadoutName(self.Loadout) },
			func(rt *Runtime, self *modes.Deathmatch, v goja.Value) { self.Loadout = rt.toLoadoutName(v, "it") },
		},
	}
}

func eliminationSettings() []setting[*modes.Elimination] {
	return []setting[*modes.Elimination]{
		{"teamSize",
			func(rt *Runtime, self *modes.Elimination) goja.Value { return rt.fromInt(int64(self.TeamSize)) },
			func(rt *Runtime, self *modes.Elimination, v goja.Value) { self.TeamSize = toInteger[int](rt, v, "it") },
		},
		{"minPlayers",
			func(rt *Runtime, self *modes.Elimination) goja.Value { return rt.fromInt(int64(self.MinPlayers)) },
			func(rt *Runtime, self *modes.Elimination, v goja.Value) {
				self.MinPlayers = toInteger[int](rt, v, "it")
			},
		},
		{"roundsToWin",
			func(rt *Runtime, self *modes.Elimination) goja.Value { return rt.fromInt(int64(self.RoundsToWin)) },
			func(rt *Runtime, self *modes.Elimination, v goja.Value) {
				self.RoundsToWin = toInteger[int](rt, v, "it")
			},
		},
		{"countdown",
			func(rt *Runtime, self *modes.Elimination) goja.Value { return rt.fromSeconds(self.Countdown) },
			func(rt *Runtime, self *modes.Elimination, v goja.Value) { self.Countdown = rt.toSeconds(v, "it") },
		},
		{"roundTime",
			func(rt *Runtime, self *modes.Elimination) goja.Value { return rt.fromSeconds(self.RoundTime) },
			func(rt *Runtime, self *modes.Elimination, v goja.Value) { self.RoundTime = rt.toSeconds(v, "it") },
		},
		{"drawGrace",
			func(rt *Runtime, self *modes.Elimination) goja.Value { return rt.fromSeconds(self.DrawGrace) },
			func(rt *Runtime, self *modes.Elimination, v goja.Value) { self.DrawGrace = rt.toSeconds(v, "it") },
		},
		{"roundDelay",
			func(rt *Runtime, self *modes.Elimination) goja.Value { return rt.fromSeconds(self.RoundDelay) },
			func(rt *Runtime, self *modes.Elimination, v goja.Value) { self.RoundDelay = rt.toSeconds(v, "it") },
		},
		{"intermission",
			func(rt *Runtime, self *modes.Elimination) goja.Value { return rt.fromSeconds(self.Intermission) },
			func(rt *Runtime, self *modes.Elimination, v goja.Value) { self.Intermission = rt.toSeconds(v, "it") },
		},
		{"sides",
			func(rt *Runtime, self *modes.Elimination) goja.Value {
				return fromSlice(rt, self.Sides[:], func(v modes.Side) goja.Value { return rt.fromSide(v) })
			},
			func(rt *Runtime, self *modes.Elimination, v goja.Value) {
				self.Sides = [2]modes.Side(toSliceOfLength(v, "it", 2, func(v goja.Value, what string) modes.Side {
					return rt.toSide(v, what)
				}))
			},
		},
		{"unattended",
			func(rt *Runtime, self *modes.Elimination) goja.Value { return rt.fromBool(self.Unattended) },
			func(rt *Runtime, self *modes.Elimination, v goja.Value) { self.Unattended = rt.toBool(v, "it") },
		},
	}
}

func coopSettings() []setting[*modes.Coop] {
	return []setting[*modes.Coop]{
		{"waves",
			func(rt *Runtime, self *modes.Coop) goja.Value { return rt.fromInt(int64(self.Waves)) },
			func(rt *Runtime, self *modes.Coop, v goja.Value) { self.Waves = toInteger[int](rt, v, "it") },
		},
		{"firstWave",
			func(rt *Runtime, self *modes.Coop) goja.Value { return rt.fromInt(int64(self.FirstWave)) },
			func(rt *Runtime, self *modes.Coop, v goja.Value) { self.FirstWave = toInteger[int](rt, v, "it") },
		},
		{"waveGrowth",
			func(rt *Runtime, self *modes.Coop) goja.Value { return rt.fromInt(int64(self.WaveGrowth)) },
			func(rt *Runtime, self *modes.Coop, v goja.Value) { self.WaveGrowth = toInteger[int](rt, v, "it") },
		},
		{"waveDelay",
			func(rt *Runtime, self *modes.Coop) goja.Value { return rt.fromSeconds(self.WaveDelay) },
			func(rt *Runtime, self *modes.Coop, v goja.Value) { self.WaveDelay = rt.toSeconds(v, "it") },
		},
		{"respawnDelay",
			func(rt *Runtime, self *modes.Coop) goja.Value { return rt.fromSeconds(self.RespawnDelay) },
			func(rt *Runtime, self *modes.Coop, v goja.Value) { self.RespawnDelay = rt.toSeconds(v, "it") },
		},
		{"intermission",
			func(rt *Runtime, self *modes.Coop) goja.Value { return rt.fromSeconds(self.Intermission) },
			func(rt *Runtime, self *modes.Coop, v goja.Value) { self.Intermission = rt.toSeconds(v, "it") },
		},
		{"kind",
			func(rt *Runtime, self *modes.Coop) goja.Value { return rt.fromKindName(self.Kind) },
			func(rt *Runtime, self *modes.Coop, v goja.Value) { self.Kind = rt.toKindName(v, "it") },
		},
		{"loadout",
			func(rt *Runtime, self *modes.Coop) goja.Value { return rt.fromLoadoutName(self.Loadout) },
			func(rt *Runtime, self *modes.Coop, v goja.Value) { self.Loadout = rt.toLoadoutName(v, "it") },
		},
		{"enemyKind",
			func(rt *Runtime, self *modes.Coop) goja.Value { return rt.fromKindName(self.EnemyKind) },
			func(rt *Runtime, self *modes.Coop, v goja.Value) { self.EnemyKind = rt.toKindName(v, "it") },
		},
		{"enemyLoadout",
			func(rt *Runtime, self *modes.Coop) goja.Value { return rt.fromLoadoutName(self.EnemyLoadout) },
			func(rt *Runtime, self *modes.Coop, v goja.Value) { self.EnemyLoadout = rt.toLoadoutName(v, "it") },
		},
	}
}

func captureTheFlagSettings() []setting[*modes.CaptureTheFlag] {
	return []setting[*modes.CaptureTheFlag]{
		{"captureLimit",
			func(rt *Runtime, self *modes.CaptureTheFlag) goja.Value { return rt.fromInt(int64(self.CaptureLimit)) },
			func(rt *Runtime, self *modes.CaptureTheFlag, v goja.Value) {
				self.CaptureLimit = toInteger[int](rt, v, "it")
			},
		},
		{"timeLimit",
			func(rt *Runtime, self *modes.CaptureTheFlag) goja.Value { return rt.fromSeconds(self.TimeLimit) },
			func(rt *Runtime, self *modes.CaptureTheFlag, v goja.Value) { self.TimeLimit = rt.toSeconds(v, "it") },
		},
		{"roundsToWin",
			func(rt *Runtime, self *modes.CaptureTheFlag) goja.Value { return rt.fromInt(int64(self.RoundsToWin)) },
			func(rt *Runtime, self *modes.CaptureTheFlag, v goja.Value) {
				self.RoundsToWin = toInteger[int](rt, v, "it")
			},
		},
		{"returnDelay",
			func(rt *Runtime, self *modes.CaptureTheFlag) goja.Value { return rt.fromSeconds(self.ReturnDelay) },
			func(rt *Runtime, self *modes.CaptureTheFlag, v goja.Value) { self.ReturnDelay = rt.toSeconds(v, "it") },
		},
		{"respawnDelay",
			func(rt *Runtime, self *modes.CaptureTheFlag) goja.Value { return rt.fromSeconds(self.RespawnDelay) },
			func(rt *Runtime, self *modes.CaptureTheFlag, v goja.Value) { self.RespawnDelay = rt.toSeconds(v, "it") },
		},
		{"roundDelay",
			func(rt *Runtime, self *modes.CaptureTheFlag) goja.Value { return rt.fromSeconds(self.RoundDelay) },
			func(rt *Runtime, self *modes.CaptureTheFlag, v goja.Value) { self.RoundDelay = rt.toSeconds(v, "it") },
		},
		{"intermission",
			func(rt *Runtime, self *modes.CaptureTheFlag) goja.Value { return rt.fromSeconds(self.Intermission) },
			func(rt *Runtime, self *modes.CaptureTheFlag, v goja.Value) { self.Intermission = rt.toSeconds(v, "it") },
		},
		{"kind",
			func(rt *Runtime, self *modes.CaptureTheFlag) goja.Value { return rt.fromKindName(self.Kind) },
			func(rt *Runtime, self *modes.CaptureTheFlag, v goja.Value) { self.Kind = rt.toKindName(v, "it") },
		},
		{"loadout",
			func(rt *Runtime, self *modes.CaptureTheFlag) goja.Value { return rt.fromLoadoutName(self.Loadout) },
			func(rt *Runtime, self *modes.CaptureTheFlag, v goja.Value) { self.Loadout = rt.toLoadoutName(v, "it") },
		},
	}
}

func modeClasses() []modeClass {
	return []modeClass{
		newModeClass("Deathmatch", deathmatchMethods, deathmatchSettings),
		newModeClass("Elimination", eliminationMethods, eliminationSettings),
		newModeClass("Coop", coopMethods, coopSettings),
		newModeClass("CaptureTheFlag", captureTheFlagMethods, captureTheFlagSettings),
	}
}

var constants = map[string]int{
	"MaxPlayers": 128,
	"Everyone":   254,
	"NoTeam":     0,
	"Fatal":      1073741824,
}

func (rt *Runtime) fromCandidate(v room.Candidate) goja.Value { return newView(rt, v, getCandidate) }

func getCandidate(rt *Runtime, v *room.Candidate, key string) (goja.Value, string) {
	switch key {
	case "name":
		return rt.fromString(v.Name), ""
	case "playerId":
		return rt.fromString(v.PlayerID), ""
	case "team":
		return rt.fromTeam(v.Team), ""
	case "spectator":
		return rt.fromBool(v.Spectator), ""
	case "bot":
		return rt.fromBool(v.Bot), ""
	case "held":
		return rt.fromBool(v.Held), ""
	case "early":
		return rt.fromBool(v.Early), ""
	}
	return nil, "name playerId team spectator bot held early"
}

func (rt *Runtime) fromDamage(v room.Damage) goja.Value { return newView(rt, v, getDamage) }

func getDamage(rt *Runtime, v *room.Damage, key string) (goja.Value, string) {
	switch key {
	case "attacker":
		return rt.fromBodyID(v.Attacker), ""
	case "victim":
		return rt.fromBodyID(v.Victim), ""
	case "amount":
		return rt.fromInt(int64(v.Amount)), ""
	case "weapon":
		return rt.fromString(v.Weapon), ""
	case "part":
		return rt.fromString(v.Part), ""
	}
	return nil, "attacker victim amount weapon part"
}

func (rt *Runtime) fromVolume(v level.Volume) goja.Value { return newView(rt, v, getVolume) }

func getVolume(rt *Runtime, v *level.Volume, key string) (goja.Value, string) {
	switch key {
	case "name":
		return rt.fromString(v.Name), ""
	case "properties":
		return rt.fromProperties(v.Properties), ""
	case "launch":
		return rt.fromVec3(v.Launch), ""
	case "climb":
		return rt.fromNumber(v.Climb), ""
	case "swim":
		return rt.fromNumber(v.Swim), ""
	case "damage":
		return rt.fromInt(int64(v.Damage)), ""
	}
	return nil, "name properties launch climb swim damage"
}

func (rt *Runtime) fromHealing(v room.Healing) goja.Value { return newView(rt, v, getHealing) }

func getHealing(rt *Runtime, v *room.Healing, key string) (goja.Value, string) {
	switch key {
	case "healer":
		return rt.fromBodyID(v.Healer), ""
	case "target":
		return rt.fromBodyID(v.Target), ""
	case "amount":
		return rt.fromInt(int64(v.Amount)), ""
	case "weapon":
		return rt.fromString(v.Weapon), ""
	}
	return nil, "healer target amount weapon"
}

func (rt *Runtime) fromKill(v message.Kill) goja.Value { return newView(rt, v, getKill) }

func getKill(rt *Runtime, v *message.Kill, key string) (goja.Value, string) {
	switch key {
	case "tick":
		return rt.fromInt(int64(v.Tick)), ""
	case "killer":
		return rt.fromBodyID(v.Killer), ""
	case "victim":
		return rt.fromBodyID(v.Victim), ""
	case "scored":
		return rt.fromBool(v.Scored), ""
	case "friendly":
		return rt.fromBool(v.Friendly), ""
	case "weapon":
		return rt.fromWeaponIndex(v.Weapon), ""
	}
	return nil, "tick killer victim scored friendly weapon"
}

func (rt *Runtime) fromPlacement(v room.Placement) goja.Value { return newView(rt, v, getPlacement) }

func getPlacement(rt *Runtime, v *room.Placement, key string) (goja.Value, string) {
	switch key {
	case "pos":
		return rt.fromVec3(v.Pos), ""
	case "yaw":
		return rt.fromRadians(v.Yaw), ""
	case "vel":
		return rt.fromVec3(v.Vel), ""
	case "kind":
		return rt.fromKindName(v.Kind), ""
	case "loadout":
		return rt.fromLoadoutName(v.Loadout), ""
	}
	return nil, "pos yaw vel kind loadout"
}

func (rt *Runtime) fromTeams(v room.Teams) goja.Value { return newView(rt, v, getTeams) }

func getTeams(rt *Runtime, v *room.Teams, key string) (goja.Value, string) {
	switch key {
	case "count":
		return rt.fromInt(int64(v.Count)), ""
	case "size":
		return rt.fromInt(int64(v.Size)), ""
	}
	return nil, "count size"
}

func (rt *Runtime) fromAim(v geom.Aim) goja.Value { return newView(rt, v, getAim) }

func getAim(rt *Runtime, v *geom.Aim, key string) (goja.Value, string) {
	switch key {
	case "yaw":
		return rt.fromRadians(v.Yaw), ""
	case "pitch":
		return rt.fromRadians(v.Pitch), ""
	}
	return nil, "yaw pitch"
}

func (rt *Runtime) fromAmmo(v weapons.Ammo) goja.Value { return newView(rt, v, getAmmo) }

func getAmmo(rt *Runtime, v *weapons.Ammo, key string) (goja.Value, string) {
	switch key {
	case "rounds":
		return rt.fromInt(int64(v.Rounds)), ""
	case "reserve":
		return rt.fromInt(int64(v.Reserve)), ""
	}
	return nil, "rounds reserve"
}

func (rt *Runtime) fromBody(v sim.Body) goja.Value { return newView(rt, v, getBody) }

func getBody(rt *Runtime, v *sim.Body, key string) (goja.Value, string) {
	switch key {
	case "pos":
		return rt.fromVec3(v.Pos), ""
	case "vel":
		return rt.fromVec3(v.Vel), ""
	case "facing":
		return rt.fromEuler(v.Facing), ""
	case "aim":
		return rt.fromAim(v.Aim), ""
	case "crouch":
		return rt.fromNumber(v.Crouch), ""
	case "prone":
		return rt.fromNumber(v.Prone), ""
	case "lean":
		return rt.fromNumber(v.Lean), ""
	case "grounded":
		return rt.fromBool(v.Grounded), ""
	case "own":
		return fromSlice(rt, v.Own[:], func(v int32) goja.Value { return rt.fromInt(int64(v)) }), ""
	}
	return nil, "pos vel facing aim crouch prone lean grounded own"
}

func (rt *Runtime) fromEntity(v room.Entity) goja.Value { return newView(rt, v, getEntity) }

func getEntity(rt *Runtime, v *room.Entity, key string) (goja.Value, string) {
	switch key {
	case "id":
		return rt.fromEntityID(v.ID), ""
	case "kind":
		return rt.fromString(v.Kind), ""
	case "name":
		return rt.fromString(v.Name), ""
	case "pos":
		return rt.fromVec3(v.Pos), ""
	case "yaw":
		return rt.fromRadians(v.Yaw), ""
	case "team":
		return rt.fromTeam(v.Team), ""
	case "owner":
		return rt.fromBodyID(v.Owner), ""
	case "carrier":
		return rt.fromBodyID(v.Carrier), ""
	case "health":
		return rt.fromInt(int64(v.Health)), ""
	case "active":
		return rt.fromBool(v.Active), ""
	case "moving":
		return rt.fromBool(v.Moving), ""
	case "open":
		return rt.fromBool(v.Open), ""
	}
	return nil, "id kind name pos yaw team owner carrier health active moving open"
}

func (rt *Runtime) fromSpawn(v level.Spawn) goja.Value { return newView(rt, v, getSpawn) }

func getSpawn(rt *Runtime, v *level.Spawn, key string) (goja.Value, string) {
	switch key {
	case "pos":
		return rt.fromVec3(v.Pos), ""
	case "yaw":
		return rt.fromRadians(v.Yaw), ""
	}
	return nil, "pos yaw"
}

func (rt *Runtime) fromGame(v message.Game) goja.Value { return newView(rt, v, getGame) }

func getGame(rt *Runtime, v *message.Game, key string) (goja.Value, string) {
	switch key {
	case "name":
		return rt.fromString(v.Name), ""
	case "tickRate":
		return rt.fromInt(int64(v.TickRate)), ""
	case "publishEvery":
		return rt.fromInt(int64(v.PublishEvery)), ""
	case "inputTimeout":
		return rt.fromSeconds(v.InputTimeout), ""
	case "maxRewind":
		return rt.fromSeconds(v.MaxRewind), ""
	case "physics":
		return rt.fromPhysics(v.Physics), ""
	case "camera":
		return rt.fromCamera(v.Camera), ""
	case "kinds":
		return fromSlice(rt, v.Kinds, func(v sim.Kind) goja.Value { return rt.fromBodyKind(v) }), ""
	case "weapons":
		return fromSlice(rt, v.Weapons, func(v weapons.Spec) goja.Value { return rt.fromWeapon(v) }), ""
	case "loadouts":
		return fromSlice(rt, v.Loadouts, func(v weapons.Loadout) goja.Value { return rt.fromLoadout(v) }), ""
	case "buttons":
		return fromSlice(rt, v.Buttons, func(v string) goja.Value { return rt.fromString(v) }), ""
	case "entities":
		return fromSlice(rt, v.Entities, func(v sim.EntityKind) goja.Value { return rt.fromEntityKind(v) }), ""
	case "playerFields":
		return fromSlice(rt, v.PlayerFields, func(v sim.Field) goja.Value { return rt.fromField(v) }), ""
	}
	return nil, "name tickRate publishEvery inputTimeout maxRewind physics camera kinds weapons loadouts " +
		"buttons entities playerFields"
}

func (rt *Runtime) fromInput(v sim.Input) goja.Value { return newView(rt, v, getInput) }

func getInput(rt *Runtime, v *sim.Input, key string) (goja.Value, string) {
	switch key {
	case "forward":
		return rt.fromAxis(v.Forward), ""
	case "right":
		return rt.fromAxis(v.Right), ""
	case "up":
		return rt.fromAxis(v.Up), ""
	case "aim":
		return rt.fromAim(v.Aim), ""
	case "buttons":
		return rt.fromButtons(v.Buttons), ""
	case "slot":
		return rt.fromInt(int64(v.Slot)), ""
	}
	return nil, "forward right up aim buttons slot"
}

func (rt *Runtime) fromLooks(v history.Looks) goja.Value { return newView(rt, v, getLooks) }

func getLooks(rt *Runtime, v *history.Looks, key string) (goja.Value, string) {
	switch key {
	case "kind":
		return rt.fromKindName(v.Kind), ""
	case "health":
		return rt.fromInt(int64(v.Health)), ""
	case "team":
		return rt.fromTeam(v.Team), ""
	case "weapon":
		return rt.fromWeaponName(v.Weapon), ""
	case "grounded":
		return rt.fromBool(v.Grounded), ""
	case "reloading":
		return rt.fromBool(v.Reloading), ""
	}
	return nil, "kind health team weapon grounded reloading"
}

func (rt *Runtime) fromWaypoint(v nav.Waypoint) goja.Value { return newView(rt, v, getWaypoint) }

func getWaypoint(rt *Runtime, v *nav.Waypoint, key string) (goja.Value, string) {
	switch key {
	case "pos":
		return rt.fromVec3(v.Pos), ""
	case "jump":
		return rt.fromBool(v.Jump), ""
	}
	return nil, "pos jump"
}

func (rt *Runtime) fromStatus(v sim.Status) goja.Value { return newView(rt, v, getStatus) }

func getStatus(rt *Runtime, v *sim.Status, key string) (goja.Value, string) {
	switch key {
	case "kind":
		return rt.fromKindName(v.Kind), ""
	case "health":
		return rt.fromInt(int64(v.Health)), ""
	}
	return nil, "kind health"
}

func (rt *Runtime) fromBox(v geom.Box) goja.Value { return newView(rt, v, getBox) }

func getBox(rt *Runtime, v *geom.Box, key string) (goja.Value, string) {
	switch key {
	case "min":
		return rt.fromVec3(v.Min), ""
	case "max":
		return rt.fromVec3(v.Max), ""
	}
	return nil, "min max"
}

func (rt *Runtime) fromHit(v extra.Hit) goja.Value { return newView(rt, v, getHit) }

func getHit(rt *Runtime, v *extra.Hit, key string) (goja.Value, string) {
	switch key {
	case "pos":
		return rt.fromVec3(v.Pos), ""
	case "distance":
		return rt.fromNumber(v.Distance), ""
	case "normal":
		return rt.fromVec3(v.Normal), ""
	case "surface":
		return rt.fromString(v.Surface), ""
	}
	return nil, "pos distance normal surface"
}

func (rt *Runtime) fromMarker(v level.Marker) goja.Value { return newView(rt, v, getMarker) }

func getMarker(rt *Runtime, v *level.Marker, key string) (goja.Value, string) {
	switch key {
	case "name":
		return rt.fromString(v.Name), ""
	case "pos":
		return rt.fromVec3(v.Pos), ""
	case "yaw":
		return rt.fromRadians(v.Yaw), ""
	case "properties":
		return rt.fromProperties(v.Properties), ""
	}
	return nil, "name pos yaw properties"
}

func (rt *Runtime) fromPart(v level.Part) goja.Value { return newView(rt, v, getPart) }

func getPart(rt *Runtime, v *level.Part, key string) (goja.Value, string) {
	switch key {
	case "name":
		return rt.fromString(v.Name), ""
	case "origin":
		return rt.fromVec3(v.Origin), ""
	case "properties":
		return rt.fromProperties(v.Properties), ""
	}
	return nil, "name origin properties"
}

func (rt *Runtime) fromSide(v modes.Side) goja.Value { return newView(rt, v, getSide) }

func getSide(rt *Runtime, v *modes.Side, key string) (goja.Value, string) {
	switch key {
	case "kind":
		return rt.fromKindName(v.Kind), ""
	case "loadout":
		return rt.fromLoadoutName(v.Loadout), ""
	case "spawns":
		return fromSlice(rt, v.Spawns, func(v level.Spawn) goja.Value { return rt.fromSpawn(v) }), ""
	}
	return nil, "kind loadout spawns"
}

func (rt *Runtime) fromEuler(v geom.Euler) goja.Value { return newView(rt, v, getEuler) }

func getEuler(rt *Runtime, v *geom.Euler, key string) (goja.Value, string) {
	switch key {
	case "yaw":
		return rt.fromRadians(v.Yaw), ""
	case "pitch":
		return rt.fromRadians(v.Pitch), ""
	case "roll":
		return rt.fromRadians(v.Roll), ""
	}
	return nil, "yaw pitch roll"
}

func (rt *Runtime) fromPhysics(v sim.Physics) goja.Value { return newView(rt, v, getPhysics) }

func getPhysics(rt *Runtime, v *sim.Physics, key string) (goja.Value, string) {
	switch key {
	case "turnRate":
		return rt.fromNumber(v.TurnRate), ""
	case "solid":
		return rt.fromBool(v.Solid), ""
	case "covers":
		return fromSlice(rt, v.Covers, func(v sim.Cover) goja.Value { return rt.fromCover(v) }), ""
	}
	return nil, "turnRate solid covers"
}

func (rt *Runtime) fromCamera(v weapons.Camera) goja.Value { return newView(rt, v, getCamera) }

func getCamera(rt *Runtime, v *weapons.Camera, key string) (goja.Value, string) {
	switch key {
	case "boom":
		return rt.fromVec3(v.Boom), ""
	case "maxBack":
		return rt.fromNumber(v.MaxBack), ""
	case "maxSide":
		return rt.fromNumber(v.MaxSide), ""
	}
	return nil, "boom maxBack maxSide"
}

func (rt *Runtime) fromBodyKind(v sim.Kind) goja.Value { return newView(rt, v, getBodyKind) }

func getBodyKind(rt *Runtime, v *sim.Kind, key string) (goja.Value, string) {
	switch key {
	case "name":
		return rt.fromString(v.Name), ""
	case "health":
		return rt.fromInt(int64(v.Health)), ""
	case "mover":
		return rt.fromMoverSpec(v.Mover), ""
	case "shape":
		return rt.fromShape(v.Shape), ""
	case "states":
		return fromSlice(rt, v.States, func(v sim.State) goja.Value { return rt.fromBodyState(v) }), ""
	case "vitals":
		return rt.fromVitals(v.Vitals), ""
	}
	return nil, "name health mover shape states vitals"
}

func (rt *Runtime) fromWeapon(v weapons.Spec) goja.Value { return newView(rt, v, getWeapon) }

func getWeapon(rt *Runtime, v *weapons.Spec, key string) (goja.Value, string) {
	switch key {
	case "name":
		return rt.fromString(v.Name), ""
	case "interval":
		return rt.fromSeconds(v.Interval), ""
	case "burst":
		return rt.fromInt(int64(v.Burst)), ""
	case "burstPause":
		return rt.fromSeconds(v.BurstPause), ""
	case "magazine":
		return rt.fromInt(int64(v.Magazine)), ""
	case "reserve":
		return rt.fromInt(int64(v.Reserve)), ""
	case "maxReserve":
		return rt.fromInt(int64(v.MaxReserve)), ""
	case "noReload":
		return rt.fromBool(v.NoReload), ""
	case "noAmmo":
		return rt.fromBool(v.NoAmmo), ""
	case "reload":
		return rt.fromSeconds(v.Reload), ""
	case "draw":
		return rt.fromSeconds(v.Draw), ""
	case "muzzle":
		return rt.fromVec3(v.Muzzle), ""
	case "fromMuzzle":
		return rt.fromBool(v.FromMuzzle), ""
	case "range":
		return rt.fromNumber(v.Range), ""
	case "spread":
		return rt.fromRadians(v.Spread), ""
	case "pellets":
		return rt.fromInt(int64(v.Pellets)), ""
	case "recoilReset":
		return rt.fromSeconds(v.RecoilReset), ""
	case "damage":
		return rt.fromInt(int64(v.Damage)), ""
	case "multipliers":
		return fromSlice(rt, v.Multipliers, func(v weapons.Multiplier) goja.Value { return rt.fromMultiplier(v) }), ""
	case "falloff":
		return rt.fromFalloff(v.Falloff), ""
	case "splash":
		return rt.fromSplash(v.Splash), ""
	case "heal":
		return rt.fromInt(int64(v.Heal)), ""
	case "beam":
		return rt.fromBool(v.Beam), ""
	}
	return nil, "name interval burst burstPause magazine reserve maxReserve noReload noAmmo reload draw " +
		"muzzle fromMuzzle range spread pellets recoilReset damage multipliers falloff splash heal " +
		"beam"
}

func (rt *Runtime) fromLoadout(v weapons.Loadout) goja.Value { return newView(rt, v, getLoadout) }

func getLoadout(rt *Runtime, v *weapons.Loadout, key string) (goja.Value, string) {
	switch key {
	case "name":
		return rt.fromString(v.Name), ""
	}
	return nil, "name"
}

func (rt *Runtime) fromEntityKind(v sim.EntityKind) goja.Value { return newView(rt, v, getEntityKind) }

func getEntityKind(rt *Runtime, v *sim.EntityKind, key string) (goja.Value, string) {
	switch key {
	case "name":
		return rt.fromString(v.Name), ""
	case "box":
		return rt.fromBox(v.Box), ""
	case "blocks":
		return rt.fromBlocks(v.Blocks), ""
	case "reach":
		return rt.fromNumber(v.Reach), ""
	case "health":
		return rt.fromInt(int64(v.Health)), ""
	case "fields":
		return fromSlice(rt, v.Fields, func(v sim.Field) goja.Value { return rt.fromField(v) }), ""
	}
	return nil, "name box blocks reach health fields"
}

func (rt *Runtime) fromField(v sim.Field) goja.Value { return newView(rt, v, getField) }

func getField(rt *Runtime, v *sim.Field, key string) (goja.Value, string) {
	switch key {
	case "name":
		return rt.fromString(v.Name), ""
	case "type":
		return rt.fromString(v.Type.String()), ""
	case "min":
		return rt.fromNumber(v.Min), ""
	case "max":
		return rt.fromNumber(v.Max), ""
	case "choices":
		return fromSlice(rt, v.Choices, func(v string) goja.Value { return rt.fromString(v) }), ""
	}
	return nil, "name type min max choices"
}

func (rt *Runtime) fromCover(v sim.Cover) goja.Value { return newView(rt, v, getCover) }

func getCover(rt *Runtime, v *sim.Cover, key string) (goja.Value, string) {
	switch key {
	case "name":
		return rt.fromString(v.Name), ""
	case "box":
		return rt.fromBox(v.Box), ""
	case "travel":
		return rt.fromVec3(v.Travel), ""
	case "move":
		return rt.fromSeconds(v.Move), ""
	case "wait":
		return rt.fromSeconds(v.Wait), ""
	case "delay":
		return rt.fromSeconds(v.Delay), ""
	}
	return nil, "name box travel move wait delay"
}

func (rt *Runtime) fromMoverSpec(v sim.MoverSpec) goja.Value { return newView(rt, v, getMoverSpec) }

func getMoverSpec(rt *Runtime, v *sim.MoverSpec, key string) (goja.Value, string) {
	switch key {
	case "name":
		return rt.fromString(v.Name), ""
	case "numbers":
		return fromSlice(rt, v.Numbers, func(v float64) goja.Value { return rt.fromNumber(v) }), ""
	}
	return nil, "name numbers"
}

func (rt *Runtime) fromShape(v sim.Shape) goja.Value { return newView(rt, v, getShape) }

func getShape(rt *Runtime, v *sim.Shape, key string) (goja.Value, string) {
	switch key {
	case "eye":
		return rt.fromHeights(v.Eye), ""
	case "leanReach":
		return rt.fromNumber(v.LeanReach), ""
	case "radius":
		return rt.fromNumber(v.Radius), ""
	case "height":
		return rt.fromHeights(v.Height), ""
	}
	return nil, "eye leanReach radius height"
}

func (rt *Runtime) fromBodyState(v sim.State) goja.Value { return newView(rt, v, getBodyState) }

func getBodyState(rt *Runtime, v *sim.State, key string) (goja.Value, string) {
	switch key {
	case "name":
		return rt.fromString(v.Name), ""
	case "button":
		return rt.fromButtons(v.Button), ""
	case "held":
		return rt.fromBool(v.Held), ""
	case "airUses":
		return rt.fromInt(int64(v.AirUses)), ""
	case "lasts":
		return rt.fromSeconds(v.Lasts), ""
	case "cooldown":
		return rt.fromSeconds(v.Cooldown), ""
	case "impulse":
		return rt.fromVec3(v.Impulse), ""
	case "raise":
		return rt.fromSeconds(v.Raise), ""
	case "crouch":
		return rt.fromBool(v.Crouch), ""
	case "prone":
		return rt.fromBool(v.Prone), ""
	case "zoom":
		return rt.fromNumber(v.Zoom), ""
	}
	return nil, "name button held airUses lasts cooldown impulse raise crouch prone zoom"
}

func (rt *Runtime) fromVitals(v sim.Vitals) goja.Value { return newView(rt, v, getVitals) }

func getVitals(rt *Runtime, v *sim.Vitals, key string) (goja.Value, string) {
	switch key {
	case "maxArmour":
		return rt.fromInt(int64(v.MaxArmour)), ""
	case "spawnArmour":
		return rt.fromInt(int64(v.SpawnArmour)), ""
	case "absorbs":
		return rt.fromNumber(v.Absorbs), ""
	case "maxOverheal":
		return rt.fromInt(int64(v.MaxOverheal)), ""
	case "overhealDecay":
		return rt.fromInt(int64(v.OverhealDecay)), ""
	}
	return nil, "maxArmour spawnArmour absorbs maxOverheal overhealDecay"
}

func (rt *Runtime) fromMultiplier(v weapons.Multiplier) goja.Value {
	return newView(rt, v, getMultiplier)
}

func getMultiplier(rt *Runtime, v *weapons.Multiplier, key string) (goja.Value, string) {
	switch key {
	case "part":
		return rt.fromString(v.Part), ""
	case "factor":
		return rt.fromNumber(v.Factor), ""
	}
	return nil, "part factor"
}

func (rt *Runtime) fromFalloff(v weapons.Falloff) goja.Value { return newView(rt, v, getFalloff) }

func getFalloff(rt *Runtime, v *weapons.Falloff, key string) (goja.Value, string) {
	switch key {
	case "from":
		return rt.fromNumber(v.From), ""
	case "to":
		return rt.fromNumber(v.To), ""
	case "factor":
		return rt.fromNumber(v.Factor), ""
	}
	return nil, "from to factor"
}

func (rt *Runtime) fromSplash(v weapons.Splash) goja.Value { return newView(rt, v, getSplash) }

func getSplash(rt *Runtime, v *weapons.Splash, key string) (goja.Value, string) {
	switch key {
	case "radius":
		return rt.fromNumber(v.Radius), ""
	case "damage":
		return rt.fromInt(int64(v.Damage)), ""
	case "lethal":
		return rt.fromNumber(v.Lethal), ""
	case "push":
		return rt.fromNumber(v.Push), ""
	case "selfRelief":
		return rt.fromNumber(v.SelfRelief), ""
	case "heal":
		return rt.fromInt(int64(v.Heal)), ""
	}
	return nil, "radius damage lethal push selfRelief heal"
}

func (rt *Runtime) fromHeights(v sim.Heights) goja.Value { return newView(rt, v, getHeights) }

func getHeights(rt *Runtime, v *sim.Heights, key string) (goja.Value, string) {
	switch key {
	case "standing":
		return rt.fromNumber(v.Standing), ""
	case "crouched":
		return rt.fromNumber(v.Crouched), ""
	case "prone":
		return rt.fromNumber(v.Prone), ""
	}
	return nil, "standing crouched prone"
}

func (rt *Runtime) toPlacement(value goja.Value, what string) (result room.Placement) {
	object := toRecord(value, what, "pos yaw vel kind loadout")
	result.Pos = rt.toVec3(object.Get("pos"), "Placement.pos")
	if v := object.Get("yaw"); given(v) {
		result.Yaw = rt.toRadians(v, "Placement.yaw")
	}
	if v := object.Get("vel"); given(v) {
		result.Vel = rt.toVec3(v, "Placement.vel")
	}
	if v := object.Get("kind"); given(v) {
		result.Kind = rt.toKindName(v, "Placement.kind")
	}
	if v := object.Get("loadout"); given(v) {
		result.Loadout = rt.toLoadoutName(v, "Placement.loadout")
	}
	return result
}

func (rt *Runtime) toTeams(value goja.Value, what string) (result room.Teams) {
	object := toRecord(value, what, "count size")
	if v := object.Get("count"); given(v) {
		result.Count = toInteger[int](rt, v, "Teams.count")
	}
	if v := object.Get("size"); given(v) {
		result.Size = toInteger[int](rt, v, "Teams.size")
	}
	return result
}

func (rt *Runtime) toCandidate(value goja.Value, what string) (result room.Candidate) {
	object := toRecord(value, what, "name playerId team spectator bot held early")
	if v := object.Get("name"); given(v) {
		result.Name = rt.toString(v, "Candidate.name")
	}
	if v := object.Get("playerId"); given(v) {
		result.PlayerID = rt.toString(v, "Candidate.playerId")
	}
	if v := object.Get("team"); given(v) {
		result.Team = rt.toTeam(v, "Candidate.team")
	}
	if v := object.Get("spectator"); given(v) {
		result.Spectator = rt.toBool(v, "Candidate.spectator")
	}
	if v := object.Get("bot"); given(v) {
		result.Bot = rt.toBool(v, "Candidate.bot")
	}
	if v := object.Get("held"); given(v) {
		result.Held = rt.toBool(v, "Candidate.held")
	}
	if v := object.Get("early"); given(v) {
		result.Early = rt.toBool(v, "Candidate.early")
	}
	return result
}

func (rt *Runtime) toDamage(value goja.Value, what string) (result room.Damage) {
	object := toRecord(value, what, "attacker victim amount weapon part")
	result.Attacker = rt.toBodyID(object.Get("attacker"), "Damage.attacker")
	result.Victim = rt.toBodyID(object.Get("victim"), "Damage.victim")
	if v := object.Get("amount"); given(v) {
		result.Amount = toInteger[int](rt, v, "Damage.amount")
	}
	if v := object.Get("weapon"); given(v) {
		result.Weapon = rt.toString(v, "Damage.weapon")
	}
	if v := object.Get("part"); given(v) {
		result.Part = rt.toString(v, "Damage.part")
	}
	return result
}

func (rt *Runtime) toVolume(value goja.Value, what string) (result level.Volume) {
	object := toRecord(value, what, "name properties launch climb swim damage")
	if v := object.Get("name"); given(v) {
		result.Name = rt.toString(v, "Volume.name")
	}
	if v := object.Get("properties"); given(v) {
		result.Properties = rt.toProperties(v, "Volume.properties")
	}
	if v := object.Get("launch"); given(v) {
		result.Launch = rt.toVec3(v, "Volume.launch")
	}
	if v := object.Get("climb"); given(v) {
		result.Climb = rt.toNumber(v, "Volume.climb")
	}
	if v := object.Get("swim"); given(v) {
		result.Swim = rt.toNumber(v, "Volume.swim")
	}
	if v := object.Get("damage"); given(v) {
		result.Damage = toInteger[int](rt, v, "Volume.damage")
	}
	return result
}

func (rt *Runtime) toHealing(value goja.Value, what string) (result room.Healing) {
	object := toRecord(value, what, "healer target amount weapon")
	result.Healer = rt.toBodyID(object.Get("healer"), "Healing.healer")
	result.Target = rt.toBodyID(object.Get("target"), "Healing.target")
	if v := object.Get("amount"); given(v) {
		result.Amount = toInteger[int](rt, v, "Healing.amount")
	}
	if v := object.Get("weapon"); given(v) {
		result.Weapon = rt.toString(v, "Healing.weapon")
	}
	return result
}

func (rt *Runtime) toKill(value goja.Value, what string) (result message.Kill) {
	object := toRecord(value, what, "tick killer victim scored friendly weapon")
	if v := object.Get("tick"); given(v) {
		result.Tick = toInteger[sim.Tick](rt, v, "Kill.tick")
	}
	result.Killer = rt.toBodyID(object.Get("killer"), "Kill.killer")
	result.Victim = rt.toBodyID(object.Get("victim"), "Kill.victim")
	if v := object.Get("scored"); given(v) {
		result.Scored = rt.toBool(v, "Kill.scored")
	}
	if v := object.Get("friendly"); given(v) {
		result.Friendly = rt.toBool(v, "Kill.friendly")
	}
	if v := object.Get("weapon"); given(v) {
		result.Weapon = rt.toWeaponIndex(v, "Kill.weapon")
	}
	return result
}

func (rt *Runtime) toAim(value goja.Value, what string) (result geom.Aim) {
	object := toRecord(value, what, "yaw pitch")
	if v := object.Get("yaw"); given(v) {
		result.Yaw = rt.toRadians(v, "Aim.yaw")
	}
	if v := object.Get("pitch"); given(v) {
		result.Pitch = rt.toRadians(v, "Aim.pitch")
	}
	return result
}

func (rt *Runtime) toSplash(value goja.Value, what string) (result weapons.Splash) {
	object := toRecord(value, what, "radius damage lethal push selfRelief heal")
	if v := object.Get("radius"); given(v) {
		result.Radius = rt.toNumber(v, "Splash.radius")
	}
	if v := object.Get("damage"); given(v) {
		result.Damage = toInteger[int](rt, v, "Splash.damage")
	}
	if v := object.Get("lethal"); given(v) {
		result.Lethal = rt.toNumber(v, "Splash.lethal")
	}
	if v := object.Get("push"); given(v) {
		result.Push = rt.toNumber(v, "Splash.push")
	}
	if v := object.Get("selfRelief"); given(v) {
		result.SelfRelief = rt.toNumber(v, "Splash.selfRelief")
	}
	if v := object.Get("heal"); given(v) {
		result.Heal = toInteger[int](rt, v, "Splash.heal")
	}
	return result
}

func (rt *Runtime) toInput(value goja.Value, what string) (result sim.Input) {
	object := toRecord(value, what, "forward right up aim buttons slot")
	if v := object.Get("forward"); given(v) {
		result.Forward = rt.toAxis(v, "Input.forward")
	}
	if v := object.Get("right"); given(v) {
		result.Right = rt.toAxis(v, "Input.right")
	}
	if v := object.Get("up"); given(v) {
		result.Up = rt.toAxis(v, "Input.up")
	}
	if v := object.Get("aim"); given(v) {
		result.Aim = rt.toAim(v, "Input.aim")
	}
	if v := object.Get("buttons"); given(v) {
		result.Buttons = rt.toButtons(v, "Input.buttons")
	}
	if v := object.Get("slot"); given(v) {
		result.Slot = toInteger[uint8](rt, v, "Input.slot")
	}
	return result
}

func (rt *Runtime) toSpawn(value goja.Value, what string) (result level.Spawn) {
	object := toRecord(value, what, "pos yaw")
	result.Pos = rt.toVec3(object.Get("pos"), "Spawn.pos")
	if v := object.Get("yaw"); given(v) {
		result.Yaw = rt.toRadians(v, "Spawn.yaw")
	}
	return result
}

func (rt *Runtime) toGift(value goja.Value, what string) (result entity.Gift) {
	object := toRecord(value, what, "weapons ammo health overheal armour state stateFor speed speedFor stun push")
	if v := object.Get("weapons"); given(v) {
		result.Weapons = toSlice(v, "Gift.weapons", func(v goja.Value, what string) string {
			return rt.toString(v, what)
		})
	}
	if v := object.Get("ammo"); given(v) {
		result.Ammo = toSlice(v, "Gift.ammo", func(v goja.Value, what string) entity.Ammo {
			return rt.toAmmoGift(v, what)
		})
	}
	if v := object.Get("health"); given(v) {
		result.Health = toInteger[int](rt, v, "Gift.health")
	}
	if v := object.Get("overheal"); given(v) {
		result.Overheal = toInteger[int](rt, v, "Gift.overheal")
	}
	if v := object.Get("armour"); given(v) {
		result.Armour = toInteger[int](rt, v, "Gift.armour")
	}
	if v := object.Get("state"); given(v) {
		result.State = rt.toString(v, "Gift.state")
	}
	if v := object.Get("stateFor"); given(v) {
		result.StateFor = rt.toSeconds(v, "Gift.stateFor")
	}
	if v := object.Get("speed"); given(v) {
		result.Speed = rt.toNumber(v, "Gift.speed")
	}
	if v := object.Get("speedFor"); given(v) {
		result.SpeedFor = rt.toSeconds(v, "Gift.speedFor")
	}
	if v := object.Get("stun"); given(v) {
		result.Stun = rt.toSeconds(v, "Gift.stun")
	}
	if v := object.Get("push"); given(v) {
		result.Push = rt.toVec3(v, "Gift.push")
	}
	return result
}

func (rt *Runtime) toAmmo(value goja.Value, what string) (result weapons.Ammo) {
	object := toRecord(value, what, "rounds reserve")
	if v := object.Get("rounds"); given(v) {
		result.Rounds = toInteger[int](rt, v, "Ammo.rounds")
	}
	if v := object.Get("reserve"); given(v) {
		result.Reserve = toInteger[int](rt, v, "Ammo.reserve")
	}
	return result
}

func (rt *Runtime) toObstacle(value goja.Value, what string) (result nav.Obstacle) {
	object := toRecord(value, what, "bounds detour")
	result.Bounds = rt.toBox(object.Get("bounds"), "Obstacle.bounds")
	if v := object.Get("detour"); given(v) {
		result.Detour = rt.toNumber(v, "Obstacle.detour")
	}
	return result
}

func (rt *Runtime) toSide(value goja.Value, what string) (result modes.Side) {
	object := toRecord(value, what, "kind loadout spawns")
	if v := object.Get("kind"); given(v) {
		result.Kind = rt.toKindName(v, "Side.kind")
	}
	if v := object.Get("loadout"); given(v) {
		result.Loadout = rt.toLoadoutName(v, "Side.loadout")
	}
	if v := object.Get("spawns"); given(v) {
		result.Spawns = toSlice(v, "Side.spawns", func(v goja.Value, what string) level.Spawn {
			return rt.toSpawn(v, what)
		})
	}
	return result
}

func (rt *Runtime) toAmmoGift(value goja.Value, what string) (result entity.Ammo) {
	object := toRecord(value, what, "weapon rounds")
	if v := object.Get("weapon"); given(v) {
		result.Weapon = rt.toString(v, "AmmoGift.weapon")
	}
	if v := object.Get("rounds"); given(v) {
		result.Rounds = toInteger[int](rt, v, "AmmoGift.rounds")
	}
	return result
}

func (rt *Runtime) toBox(value goja.Value, what string) (result geom.Box) {
	object := toRecord(value, what, "min max")
	result.Min = rt.toVec3(object.Get("min"), "Box.min")
	result.Max = rt.toVec3(object.Get("max"), "Box.max")
	return result
}
