package script_test

import (
	"os"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
)

func TestHooksBuildOnTheMode(t *testing.T) {
	m := play(t, `respawn_delay = "1s"`, class("Deathmatch", `
		killLimit = 2;
		join(room, id) { super.join(room, id); console.log(room.name(id), this.respawnDelay, this.killLimit, this.playing()); }
		damage(room, damage) { return super.damage(room, damage) * 1.5; }
		kill(room, kill) { super.kill(room, kill); console.log(kill.killer, kill.victim, kill.weapon === "", room.score(kill.killer)); }
		admit(room, who) { if (who.name === "p2") return "not you"; }`), 3)
	m.Damage(0, 1, 11)
	if health := m.Status(1).Health; health != 83 || m.Players().Len() != 2 {
		t.Errorf("the health is %d, of one of %d players", health, m.Players().Len())
	}
	m.Damage(sim.Nobody, 1, 1000)
	m.run(1100 * time.Millisecond)
	m.Damage(0, 1, 1000)
	m.run(1100 * time.Millisecond)
	m.Damage(0, 1, 1000)
	m.wantLines(t, "p0 1 2 true", "p1 1 2 true",
		"null 1 true {kills: 0, deaths: 0}", "0 1 true {kills: 1, deaths: 0}", "0 1 true {kills: 2, deaths: 0}")
	if phase := m.State("phase"); phase != "over" {
		t.Errorf("at the class's kill limit the phase is %q", phase)
	}
}

func TestRulesWithoutAModePlaceBodies(t *testing.T) {
	m := play(t, `mode = "custom"`, class("Rules", `
		join(room, id) { room.spawn(id); console.log(room.body(id).pos, room.body(id).aim.yaw.toFixed(2)); }
		spawn(room, id) { return { ...super.spawn(room, id), pos: { x: 1, y: 2, z: 3 }, yaw: Math.PI / 2 }; }`), 1)
	m.wantLines(t, "{x: 1, y: 2, z: 3} 1.57")
}

func TestAScriptDecidesTheRoundsOfElimination(t *testing.T) {
	for decision, want := range map[string]string{"return 2": "0 1", "return null": "0 0", "return super.decide(room, timeUp)": "1 0", "throw 1": "1 0"} {
		m := play(t, "mode = 'elimination'\ncountdown = '0s'", class("Elimination", "decide(room, timeUp) { "+decision+" }"), 2)
		m.send(0, "ready")
		m.send(1, "ready")
		m.run(100 * time.Millisecond)
		m.Damage(0, 1, 1000)
		m.run(time.Second)
		if score := m.State("score"); score != want {
			t.Errorf("with %q the score is %q, want %q; %q", decision, score, want, m.fails)
		}
		if err := m.Rules().(interface{ Rematch(*room.Room) error }).Rematch(m.Room); err != nil || m.State("score") != "0 0" {
			t.Errorf("a rematch gives %v and the score %q", err, m.State("score"))
		}
	}
}

func TestAScriptTunesCoop(t *testing.T) {
	m := play(t, `mode = "coop"`, class("Coop", `constructor() { super(); this.waveDelay = 0; this.firstWave = 1; }`), 1)
	m.run(time.Second)
	if m.Alive().Len() != 2 || len(m.fails) > 0 {
		t.Errorf("%d are alive; %q", m.Alive().Len(), m.fails)
	}
}

func TestEntitiesAndFields(t *testing.T) {
	m := play(t, "", class("Deathmatch", `
		event(room, id) {
			const chest = room.create("chest", { x: 5, y: 5, z: 0 });
			console.log(room.field(chest, "opener"), room.field(chest, "next"), room.entity(chest).owner);
			room.setField(chest, "opener", id);
			room.setField(chest, "next", chest);
			room.setField(chest, "lid", "open");
			room.setPlayerField(id, "coins", 7);
			console.log(room.field(chest, "opener"), room.field(chest, "next") === chest, room.field(chest, "lid"), room.playerField(id, "coins"));
			room.setField(chest, "opener", null);
			room.damageEntity(id, chest, 60);
			console.log(room.entities("chest").length, room.entity(chest));
		}
		break(room, entity, attacker) { console.log(room.entity(entity).kind, attacker, room.field(entity, "opener")); }`), 1)
	m.send(0, "go")
	m.wantLines(t, "null null null", "0 true open 7", "chest 0 null", "0 null")
}

func TestAnNPCFindsItsWayAndFires(t *testing.T) {
	m := play(t, `mode = "custom"`, class("Rules", `
		tick(room) {
			const spawns = room.spawns();
			if (!this.walker) {
				this.npc = room.add(2, spawns[0]);
				this.walker = room.navigator(this.npc);
				this.goal = spawns.map((s) => s.pos).sort((a, b) => h.distance(b, spawns[0].pos) - h.distance(a, spawns[0].pos))[0];
				console.log(this.walker.plan(this.goal), room.path(spawns[0].pos, this.goal).length > 0);
			}
			if (!this.walker.done()) return room.drive(this.npc, { ...this.walker.steer(), buttons: [...this.buttons(room)] });
			if (!this.told) console.log(h.distance(room.position(this.npc), this.goal) < 1, room.input(this.npc).buttons);
			this.told = true;
		}
		buttons(room) { return ["fire", "use"]; }`), 0)
	m.run(30 * time.Second)
	m.wantLines(t, "true true", `true ["fire", "use"]`)
}

func TestValuesAreCopiesThatActAsPlainObjects(t *testing.T) {
	m := play(t, "", class("Deathmatch", `
		event(room, id) {
			room.teleport(id, { x: 0, y: 0, z: 10 });
			const body = room.body(id);
			body.pos.z += 1;
			body.note = "mine";
			delete body.own;
			console.log(body.pos.z, room.body(id).pos.z, JSON.stringify({ ...body.pos }), Object.keys(body).slice(-2));
			const hit = room.level().cast(body.pos, { x: 0, y: 0, z: -2 }, Infinity);
			console.log(hit.pos.z, hit.distance, room.level().cast(body.pos, { x: 0, y: 0, z: -1 }, 1));
			console.log(room.players().map(room.name), room.game().weapons[0].interval, JSON.stringify(room.game()).length > 500);
		}`), 1)
	m.send(0, "go")
	m.wantLines(t, `11 10 {"x":0,"y":0,"z":11} ["grounded", "note"]`, "1.5 9.5 null", `["p0"] 0.1 true`)
}

func TestChanceAndTimeAreTheRooms(t *testing.T) {
	cfg, err := load(t, "", "rules.ts", `let calls = 0; const first = Math.random();`+
		class("Deathmatch", `event(room) { calls += 1; console.log(first, Math.random()); console.log(Date.now(), calls); }`))
	if err != nil {
		t.Fatal(err)
	}
	var draws []string
	for _, secret := range []byte{1, 1, 2} {
		cfg.Secret[0] = secret
		m := open(t, cfg, 1)
		m.run(time.Second)
		m.send(0, "go")
		draws = append(draws, m.lines[0])
		if m.lines[1] != "1000 1" {
			t.Errorf("the time and the count of calls are %q", m.lines[1])
		}
	}
	if draws[0] != draws[1] || draws[0] == draws[2] {
		t.Errorf("with the secrets 1, 1 and 2 the draws are %q", draws)
	}
}

func TestTimersAndAsyncHooksRunOnTicks(t *testing.T) {
	m := play(t, "", class("Deathmatch", `
		async event(room) {
			const every = setInterval(() => console.log("every", room.now()), 250);
			const again = () => setTimeout(again);
			again();
			clearTimeout(setTimeout(() => console.log("never"), 10));
			await new Promise((resolve) => setTimeout(resolve, 600));
			clearInterval(every);
			console.log("after", room.now());
		}`), 1)
	m.send(0, "go")
	m.run(2 * time.Second)
	m.wantLines(t, "every 16", "every 32", "after 39")
}

func TestAHookThatTheClassLacksAllocatesNothing(t *testing.T) {
	m := play(t, "", class("Deathmatch", "kill() {}"), 2)
	rules := m.Rules()
	if allocs := testing.AllocsPerRun(10, func() {
		rules.Tick(m.Room)
		rules.Damage(m.Room, room.Damage{Amount: 1})
	}); allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}

func TestTheKillcamFitsTheScriptsRespawns(t *testing.T) {
	for members, want := range map[string]time.Duration{"respawnDelay = 1": 1250 * time.Millisecond, "respawnsAfter() { return 1.75 }": time.Second} {
		cfg, err := load(t, "", "rules.ts", class("Deathmatch", members))
		if err != nil {
			t.Fatal(err)
		}
		if got := cfg.KillcamLength(cfg.Rules()); got != want {
			t.Errorf("with %q it is %v, want %v", members, got, want)
		}
	}
}

func TestTheSamplesOfTheManualPlay(t *testing.T) {
	samples := map[string]string{}
	for _, name := range []string{"vampire", "hunted"} {
		source, err := os.ReadFile("../../docs/examples/scripts/" + name + ".ts")
		if err != nil {
			t.Fatal(err)
		}
		samples[name] = string(source)
	}

	m := play(t, "", samples["vampire"], 2)
	m.Damage(1, 0, 60)
	m.Damage(0, 1, 100)
	if health := m.Status(0).Health; health != 90 {
		t.Errorf("the vampire's health is %d; %q", health, m.fails)
	}

	m = play(t, "", samples["hunted"], 1)
	m.run(20 * time.Second)
	if _, deaths := m.Score(0); deaths == 0 || len(m.fails) > 0 {
		t.Errorf("the hunter has not killed; %q", m.fails)
	}
}
