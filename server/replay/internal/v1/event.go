package v1

// Event is a message and the tick that it came in, or after.
type Event struct {
	Tick    int64
	Message any // one of the types below whose name ends in Event
}

// The first byte of a message. Release 1 recorded none of the protocol's other types.
const (
	typeWelcome  = 2 // only in the header
	typeJoined   = 4
	typeLeft     = 5
	typeSpawn    = 6
	typeHit      = 9
	typeKill     = 10
	typeScores   = 13
	typeMatchEnd = 14
	typeCustom   = 15
	typeState    = 16
	typeJudge    = 17
)

// JoinedEvent adds a player to the roster.
type JoinedEvent struct {
	Player        BodyID
	Name          string
	Kills, Deaths int
	Team          uint8
	Spectator     bool
}

// LeftEvent takes a player off the roster.
type LeftEvent struct{ Player BodyID }

// SpawnEvent starts a life.
type SpawnEvent struct {
	Tick int64
	Body BodyID
	Life uint8
	Yaw  Angle
}

// HitEvent is damage to a body.
type HitEvent struct {
	Tick             int64
	Attacker, Victim BodyID
	Life, Hitbox     uint8
	Damage, Health   int
}

// KillEvent follows the hit that ends a life.
type KillEvent struct {
	Tick             int64
	Killer, Victim   BodyID
	Scored, Friendly bool
}

// ScoresEvent corrects the roster.
type ScoresEvent struct{ Rows []Score }

// Score is one player's row of the roster.
type Score struct {
	Player        BodyID
	Team          uint8
	Kills, Deaths int
}

// MatchEndEvent names the winning team or player.
type MatchEndEvent struct {
	Team   uint8
	Player BodyID
}

// CustomEvent is a game's own event.
type CustomEvent struct{ Name, Data string }

// StateEvent sets one key of the room's state.
type StateEvent struct{ Key, Value string }

// JudgeEvent names the room's judge.
type JudgeEvent struct{ Judge Judge }

func (r *chunkReader) event() Event {
	r.eventTick = delta(r.reader, r.eventTick)
	return Event{Tick: r.eventTick, Message: record(r.reader, (*reader).message)}
}

func (r *reader) message() any {
	switch r.u8() {
	case typeJoined:
		return JoinedEvent{Player: r.bodyID(), Name: r.text(), Kills: r.number(), Deaths: r.number(), Team: r.u8(), Spectator: r.flag()}
	case typeLeft:
		return LeftEvent{Player: r.bodyID()}
	case typeSpawn:
		return SpawnEvent{Tick: r.tick(), Body: r.bodyID(), Life: r.u8(), Yaw: r.angle()}
	case typeHit:
		return HitEvent{
			Tick:     r.tick(),
			Attacker: r.bodyID(),
			Victim:   r.bodyID(),
			Life:     r.u8(),
			Hitbox:   r.u8(),
			Damage:   r.number(),
			Health:   r.number(),
		}
	case typeKill:
		return KillEvent{Tick: r.tick(), Killer: r.bodyID(), Victim: r.bodyID(), Scored: r.flag(), Friendly: r.flag()}
	case typeScores:
		return ScoresEvent{Rows: shortList(r, r.score)}
	case typeMatchEnd:
		return MatchEndEvent{Team: r.u8(), Player: r.bodyID()}
	case typeCustom:
		return CustomEvent{Name: r.text(), Data: r.data()}
	case typeState:
		return StateEvent{Key: r.text(), Value: r.data()}
	case typeJudge: // the seed that follows is always zero
		return JudgeEvent{Judge: enum(r, ShadowJudge)}
	}
	r.require(false)
	return nil
}

func (r *reader) score() Score {
	return Score{Player: r.bodyID(), Team: r.u8(), Kills: r.number(), Deaths: r.number()}
}
