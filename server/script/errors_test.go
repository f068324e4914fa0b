package script_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/server/script"
	"github.com/hindsight/hindsight/sim"
)

func TestAMistakeInACallNamesItsLine(t *testing.T) {
	cases := [][2]string{
		{`room.heal(undefined, 5)`, "room.heal: id must be the id of a body, and is undefined"},
		{`room.heal("0", 5)`, `and is the string "0"`},
		{`room.heal(0.5, 5)`, "and is 0.5"},
		{`room.heal(300, 5)`, "and is 300"},
		{`room.heal(77, 5)`, "there is no player or NPC 77"},
		{`room.heal(id, NaN)`, "amount must be a finite number, and is NaN"},
		{`room.heal(id)`, "amount must be a finite number, and is undefined"},
		{`room.players(1)`, "takes at most 0 arguments"},
		{`room.teleport(id, [1, 2, 3])`, "pos must be a vector"},
		{`room.teleport(id, { x: 1, y: 2 })`, "pos.z must be a finite number, and is undefined"},
		{`room.teleport(id, { x: 1e30, y: 2, z: 0 })`, "room.teleport: cannot"},
		{`room.stun(id, -1)`, "a number of seconds"},
		{`room.setState("score", 5)`, "value must be a string, and is 5"},
		{`room.setState("", "5")`, "room.setState: "},
		{`room.send(id, "hi", "")`, "audience must be an array of ids"},
		{`room.setStat("a", "b")`, "there is no method setStat. Did you mean room.setState?"},
		{`room.holding(id, "jupm")`, `there is no button "jupm"`},
		{`room.entities("chset")`, `"chset"`},
		{`room.inState(id, "dash")`, `has a state "dash"`},
		{`room.playerField(id, "coin")`, `"coin"`},
		{`room.setPlayerField(id, "coins", "7")`, `the field "coins" holds`},
		{`room.spawnAs(id, { pos: room.position(id), kind: "tank" })`, `Placement.kind must be one of`},
		{`room.blast(null, room.position(id), { radius: 3, damgae: 5 })`, `splash has the key "damgae"`},
		{`room.freeSpawn(1, [])`, "no spawns"},
		{`room.drive(id, { buttons: ["shoot"] })`, `each of Input.buttons must be one of ["fire"`},
		{`room.drive(id, { forward: 127 })`, "from -1 to 1"},
		{`room.hide(id, null, true)`, "or Everyone"},
		{`room.hide(id, h.Everyone, 1)`, "hidden must be true or false"},
		{`room.setJudge("me")`, `one of ["server"`},
		{`super.tick()`, "super.tick: room must be the room that the hook was given"},
		{`this.respawnDelay = "3s"`, "Deathmatch.respawnDelay: it must be a number of seconds"},
		{`fetch("/")`, "nothing of Node or a browser"},
		{`throw "text\n\x1b[2J"`, `text\n\x1b[2J`},
		{`throw { toString() { throw 1 }, get a() { throw 2 } }`, "cannot be printed"},
		{`(async () => { await 0; throw new Error("later"); })()`, "Error: later"},
		{`Promise.reject("no")`, ": no"},
		{`(async () => { await 0; return Promise.reject("passed on"); })()`, ": passed on"},
		{`(async () => { throw "early"; })()`, ": early"},
		{`new Array(1e9).fill(0)`, "a length of 1000000000 is over"},
		{`[...Array(1e9).keys()]`, "is over a script's limit"},
		{`const a = []; a.length = 1e9; a.fill(0)`, "is over a script's limit"},
		{`Array.from({ length: 1e9 })`, "is over a script's limit"},
		{`Array.apply(null, { length: 1e9 })`, "is over a script's limit"},
		{`new Float64Array(1e10)`, "is over a script's limit"},
		{`new Uint8ClampedArray(1e11)`, "is over a script's limit"},
		{`new ArrayBuffer(1e11)`, "is over a script's limit"},
		{`"x".repeat(1e11)`, "is over a script's limit"},
		{`"x".padEnd(1e11)`, "is over a script's limit"},
		{`let s = "x"; for (let i = 0; i < 40; i++) s += s; console.log(s); room.setState("k", s)`, "value must be shorter"},
		{`const f = () => f(); f()`, "endless recursion"},
		{`const a = []; a.push(a); a.flat(Infinity)`, "endless recursion"},
		{`const e = new Error(); e.message = e; String(e)`, "endless recursion"},
		{`const o = { toString: Object.prototype.toLocaleString }; String(o)`, "endless recursion"},
		{`let a = []; for (let i = 0; i < 1000; i++) a = [a]; a.join()`, "endless recursion"},
		{`const o = {}; Object.setPrototypeOf(o, new Proxy(o, {})); o.x`, "endless recursion"},
		{`/^(?=a)(a|b)*$/.test("ab".repeat(2e5))`, "RangeError"},
		{`JSON.stringify({ toJSON() { return { inner: this }; } })`, "nested over 1000 deep"},
		{`JSON.parse("[".repeat(1e5))`, "nested over 1000 deep"},
	}
	members := "event(room, id, name) { this['case' + name](room, id); }\n"
	for i, c := range cases {
		members += fmt.Sprintf("case%d(room, id) { %s }\n", i, c[0])
	}
	m := play(t, "", class("Deathmatch", members), 1)
	for i, c := range cases {
		m.fails = nil
		m.send(0, fmt.Sprint(i))
		m.wantFailure(t, 4+i, c[1])
		m.run(50 * time.Millisecond)
	}
}

func TestNoArgumentMakesAMethodPanic(t *testing.T) {
	m := play(t, "", class("Deathmatch", `
		event(room) {
			const values = [null, 0, 127, 150, -1, "", "chest", true, [], { x: 0, y: 0, z: 0 }];
			for (const name of Object.getOwnPropertyNames(room).filter((name) => !/^(kick|log|path|randomPlace)$/.test(name))) {
				setTimeout(() => {
					const attempt = (args) => {
						try {
							room[name](...args);
						} catch (e) {
							if (e.message.includes("runtime error")) console.log(e.message, args);
							const missing = /must be .* and is undefined$/.test(e.message);
							if (missing && args.length < 4) for (const value of values) attempt([...args, value]);
						}
					};
					attempt([]);
				});
			}
		}`), 2)
	m.send(0, "go")
	m.run(100 * time.Millisecond)
	m.wantLines(t)
}

func TestARefusalThatIsCaughtIsNotReported(t *testing.T) {
	m := play(t, "", class("Deathmatch", `event(room, id) { try { room.give(id, "bow"); } catch (e) { console.log(e instanceof Error); } }`), 1)
	m.send(0, "go")
	m.wantLines(t, "true")
}

func TestAfterAThrowTheModeDoesTheHooksWorkOnce(t *testing.T) {
	for _, hook := range []string{"throw new Error('no')", "super.join(room, id); throw new Error('no')"} {
		m := play(t, "", class("Deathmatch", "join(room, id) { "+hook+" }\nspawn(room, id) { console.log('spawn'); return super.spawn(room, id); }"), 1)
		m.wantFailure(t, 3, "Error: no")
		if !m.Alive().Has(0) || len(m.lines) != 1 {
			t.Errorf("with %q the player has spawned %d times", hook, len(m.lines))
		}
	}
}

func TestAWrongResultIsReportedAndTheModesIsUsed(t *testing.T) {
	for hook, want := range map[string]string{
		"damage() {}":                 "damage: what it returns must be a finite number, and is undefined",
		"async damage() { return 1 }": "and is a promise",
	} {
		m := play(t, "", class("Deathmatch", hook), 1)
		m.Damage(sim.Nobody, 0, 30)
		m.wantFailure(t, 3, want)
		if health := m.Status(0).Health; health != 70 {
			t.Errorf("the health is %d", health)
		}
	}
}

func TestHooksThatCallEachOtherWithoutEndLeaveTheRoomRunning(t *testing.T) {
	m := play(t, "", class("Deathmatch", "kill(room, kill) { room.spawn(kill.victim); room.damage(null, kill.victim, 1000); }"), 1)
	m.Damage(sim.Nobody, 0, 1000)
	if len(m.fails) == 0 || !strings.HasPrefix(m.fails[0], "rules.ts:3:") || !strings.Contains(m.fails[0], "endless recursion") {
		t.Errorf("failed with %.300q", m.fails)
	}
	m.run(3 * time.Second)
	if !m.Alive().Has(0) {
		t.Error("the player has not respawned")
	}
}

func TestAnEndlessLoopEndsItsRoomEvenInVirtualTime(t *testing.T) {
	cfg, err := load(t, "", "rules.ts", class("Deathmatch", `tick(room) { for (const id of room.alive()) try { room.damage(null, id, 1000); } catch {} }
		kill(room) { while (true) try { room.now(); } catch {} }`))
	if err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		err := script.Trial(cfg)
		if e, ok := errors.AsType[*script.Error](err); !ok || !e.Endless || e.File != "rules.ts" || e.Line != 4 {
			t.Errorf("the trial gives %v", err)
		}
	})
}

func TestATrialFindsWhatThrowsInPlay(t *testing.T) {
	for _, hook := range []string{"join", "tick", "kill", "leave"} {
		cfg, err := load(t, "", "rules.ts", class("Deathmatch", hook+"(room) { room.nope(); }"))
		if err != nil {
			t.Fatal(err)
		}
		if err := script.Trial(cfg); err == nil || !strings.HasPrefix(err.Error(), "rules.ts:3:") {
			t.Errorf("for %s it gives %v", hook, err)
		}
	}
}
