// Code generated from the Go API by server/script/generate. DO NOT EDIT.

declare module "hindsight" {
  /** A player, a spectator or an NPC. The first player's is 0, so compare with null to test for nobody. */
  export type BodyId = number;
  export type EntityId = number;
  /** 1 to 255, or NoTeam. */
  export type Team = number;
  export type Tick = number;
  export type Seconds = number;
  export type Radians = number;
  /** A move axis, from -1 to 1. */
  export type Axis = number;
  /** A number, a flag, the name of a choice, or the id of a body or an entity, which is null for none. */
  export type FieldValue = number | boolean | string | null;

  /** In metres. Z is up, and yaw 0 points along +X. */
  export interface Vec3 {
    x: number;
    y: number;
    z: number;
  }

  /** How many players and spectators a room holds. They get the lowest body ids. */
  export const MaxPlayers: 128;
  /** Stands for every client in `hide` and `reveal`, those that join later too. */
  export const Everyone: 254;
  /** The team of those who have none, and the winner of a draw. */
  export const NoTeam: 0;
  /** Damage that kills any body. */
  export const Fatal: 1073741824;

  /** Rules that build on no mode, for `mode = "custom"`. Override the hooks that matter to the game. */
  export class Rules {
    /**
     * Says why a player or spectator may not come in, for it to read, or is empty to let it in. Nobody has been told of it
     * yet. It is asked once for each new seat, if there is one, and not when a seat is resumed. Quick play asks too, with
     * `Candidate.early`. It must not change the room.
     */
    admit(room: Room, who: Candidate): string | undefined;
    /**
     * Called when an entity has no health left. It then waits to respawn, or is removed, unless Break has given it health or
     * turned it off.
     */
    break(room: Room, entity: EntityId, attacker: BodyId | null): void;
    /**
     * Returns how much of some damage is done; 0 spares the victim. Friendly fire that the room does not allow never gets this
     * far. It must not change the room.
     */
    damage(room: Room, damage: Damage): number;
    /**
     * Called when a body has let go of an entity because it died, left, respawned or was removed. It comes before Kill or
     * Leave. The entity falls to the ground below, if there is any.
     */
    drop(room: Room, entity: EntityId, carrier: BodyId): void;
    /**
     * Called when a living body comes to touch one of the level's volumes, and Exit when it no longer does, has died or is
     * gone. Both come before Tick.
     */
    enter(room: Room, body: BodyId, volume: Volume): void;
    /** Damage for an entity. The attacker may be null. It must not change the room. */
    entityDamage(room: Room, attacker: BodyId | null, entity: EntityId, amount: number): number;
    /** Called for a player's custom event, which may say anything. */
    event(room: Room, player: BodyId, name: string, data: string): void;
    exit(room: Room, body: BodyId, volume: Volume): void;
    /**
     * Returns how much health a shot or a blast gives to a living body that lacks some; 0 gives none. The body gets no more
     * than it lacks. It must not change the room.
     */
    heal(room: Room, healing: Healing): number;
    /** Called for a new player, who has no body until it is spawned. Only Admit hears of spectators. */
    join(room: Room, player: BodyId): void;
    /** Called at once when a body dies. */
    kill(room: Room, kill: Kill): void;
    /**
     * Called once a player and its body are gone, so `Room.players` no longer has it. Until Leave returns, its Name, PlayerID,
     * Team, TeamSlot, GivenTeam and Score can still be read.
     */
    leave(room: Room, player: BodyId): void;
    matchBegan(room: Room): void;
    /** Reports whether a body may take a pickup that it touches and has a use for. After a refusal it is asked again each tick. */
    pickup(room: Room, body: BodyId, entity: EntityId): boolean;
    /**
     * Called after the Tick that has called `Room.nextRound` or `Room.nextMatch`, or else after the next one. So a mode that
     * the rules extend has spawned the players and restored the entities by then. After NextMatch, MatchBegan comes first.
     * Neither is called when the room opens.
     */
    roundBegan(room: Room): void;
    /** Says where and as what a player starts a life, for `Room.spawn`. */
    spawn(room: Room, player: BodyId): Placement;
    /** Says how the players are divided, so that the room can choose a team for a party or a bot. It must not change the room. */
    teams(room: Room): Teams;
    /** Called after the shots of each tick, before it is published. */
    tick(room: Room): void;
    /**
     * Called when a living body comes within the reach of an entity, before Tick. Of several that do in one tick, the nearest
     * is first.
     */
    touch(room: Room, body: BodyId, entity: EntityId): void;
  }

  /** Everyone against everyone. Players spawn when they join and again after each death. Without limits it never ends. */
  export class Deathmatch extends Rules {
    respawnDelay: Seconds;
    /** 0 for none */
    killLimit: number;
    /** 0 for none */
    timeLimit: Seconds;
    /** from the end of a match to the next */
    intermission: Seconds;
    kind: string;
    loadout: string;
    /** Ends a match that is on, with a winner or null. Rules that extend Deathmatch call it for a win of their own kind. */
    end(room: Room, winner: BodyId | null): void;
    /** Reports whether a match is on, as opposed to its intermission. */
    playing(): boolean;
    /** Returns how long the dead wait at most. Killcams are shortened to fit. It is asked once. */
    respawnsAfter(): Seconds;
  }

  /** Two teams in rounds, with one life a round. */
  export class Elimination extends Rules {
    /** a player whom neither team has room for waits for a place */
    teamSize: number;
    minPlayers: number;
    roundsToWin: number;
    /** from everyone being ready to the first round */
    countdown: Seconds;
    /** after which the team with more alive wins; 0 for no limit */
    roundTime: Seconds;
    /** after one team is wiped out, in which the other's wipe is a draw */
    drawGrace: Seconds;
    /** between rounds */
    roundDelay: Seconds;
    /** from the end of a match to the lobby */
    intermission: Seconds;
    /** of teams 1 and 2 */
    sides: [Side, Side];
    /**
     * For clients that have no lobby of their own. Players stay ready from one match to the next, which follows at once if the
     * line-up is the same. They have a body only in a round that they were ready for, and a team that nobody is left in loses
     * its rounds one by one.
     */
    unattended: boolean;
    /**
     * Override it to say when a round ends and who wins it: 1, 2, NoTeam for a draw, or null to play on. It is asked in each
     * tick of a round. By default it is `Elimination.decideBySurvivors`.
     */
    decide(room: Room, timeUp: boolean): Team | null;
    /** Gives a round to the team with more alive, once one is wiped out or the time is up. It is what decides without Decide. */
    decideBySurvivors(room: Room, timeUp: boolean): Team | null;
    /** Reports whether a round is on. */
    playing(): boolean;
    /** Starts a new match at once, in place of one that is under way or over. */
    rematch(room: Room): void;
    /** Moves the given players to teams 1 and 2, and leaves the others where they are. It refuses while a match is under way. */
    setTeams(room: Room, teams: [BodyId[], BodyId[]]): void;
  }

  /**
   * The players against waves of the server's enemies. A dead player comes back while another lives; if none does, the match
   * is lost.
   */
  export class Coop extends Rules {
    waves: number;
    /** enemies for one player; each further player adds half */
    firstWave: number;
    /** more of them in each later wave */
    waveGrowth: number;
    /** before each wave */
    waveDelay: Seconds;
    respawnDelay: Seconds;
    /** from the end of a match to the next */
    intermission: Seconds;
    kind: string;
    loadout: string;
    enemyKind: string;
    enemyLoadout: string;
    /** Returns how long the dead wait at most. Killcams are shortened to fit. It is asked once. */
    respawnsAfter(): Seconds;
  }

  /**
   * Two teams, each of which scores by bringing the other's flag to its own while that is at home. A carrier is revealed to
   * everyone.
   */
  export class CaptureTheFlag extends Rules {
    /** that wins a round; 0 for none */
    captureLimit: number;
    /** of a round, after which the team with more captures wins it; 0 for none */
    timeLimit: Seconds;
    /** a match has at most twice as many, less one */
    roundsToWin: number;
    /** after which a dropped flag goes home by itself; 0 for never */
    returnDelay: Seconds;
    respawnDelay: Seconds;
    /** between rounds */
    roundDelay: Seconds;
    /** from the end of a match to the next */
    intermission: Seconds;
    kind: string;
    loadout: string;
    /** Returns how long the dead wait at most. Killcams are shortened to fit. It is asked once. */
    respawnsAfter(): Seconds;
  }

  /** One match. A call that the room refuses changes nothing, and throws the reason. */
  export interface Room {
    /**
     * Spawns an NPC: a body that the rules drive, such as an enemy. It returns null if the room has 64 of them, or if the
     * placement is refused. A dead one stays until it is removed or spawned again.
     */
    add(team: Team, placement: Placement): BodyId | null;
    /** Adds rounds to a weapon's reserve, or to a magazine that is never reloaded, as far as they fit. */
    addAmmo(id: BodyId, weapon: string, rounds: number): void;
    /** Returns the living bodies. */
    alive(): BodyId[];
    /** Returns what a living body has for a weapon, or null if it does not have that weapon. */
    ammo(id: BodyId | null, weapon: string): Ammo | null;
    /** Returns a living body's armour, or else 0. */
    armour(id: BodyId | null): number;
    /**
     * Has a living body carry an entity, until that body's life ends: see `Rules.drop`. Meanwhile the entity blocks nothing,
     * and nothing touches it.
     */
    attach(id: EntityId, carrier: BodyId): void;
    /** Attach at an offset from the body's feet, with +X where it aims. */
    attachAt(id: EntityId, carrier: BodyId, offset: Vec3): void;
    /** Has an entity ride on another, such as a lift, as far from it as it is now. */
    attachToEntity(id: EntityId, parent: EntityId): void;
    /** Returns the players and spectators whose seats are being held for them. Their bodies stand still, and can be hurt. */
    away(): BodyId[];
    /**
     * Hurts and pushes the bodies around a point, and damages entities, as a weapon's splash would. Walls and solid entities
     * shield from it, except an entity that the point is in. The attacker may be null.
     */
    blast(attacker: BodyId | null, centre: Vec3, splash: Splash): void;
    /** Returns the exact state of a body. That of null is zero. */
    body(id: BodyId | null): Body;
    /** Returns the players that are the server's own bots. */
    bots(): BodyId[];
    /** Returns how many players the room takes. Spectators do not count. */
    capacity(): number;
    /** Returns the first entity that a body carries, or null. */
    carried(carrier: BodyId | null): EntityId | null;
    /**
     * Starts a new match on one of `Room.levelNames`, which may be the one being played. Rules that call it finish their tick,
     * and then make way for new ones. Players keep their seats and teams.
     */
    changeLevel(name: string): void;
    /** Returns the middle of a body, which is where to aim at it. */
    chest(id: BodyId | null): Vec3;
    /** Starts to close a door from where it is. A trigger opens it again, unless it is locked. */
    closeDoor(id: EntityId): void;
    /** Makes an entity of a kind at a position. A room holds `MaxEntities`. */
    create(kind: string, pos: Vec3): EntityId;
    /** Reports whether the room withholds the bodies that a player could not see. */
    culls(): boolean;
    /** Hurts a living body as a whole, if the rules allow it. The attacker may be null. */
    damage(attacker: BodyId | null, victim: BodyId, amount: number): void;
    /** Hurts an entity that has health, through `Rules.entityDamage`. The attacker may be null. */
    damageEntity(attacker: BodyId | null, id: EntityId, amount: number): void;
    /** Lets go of an entity. One that a body carried falls to the ground below, or rides on a lift there. */
    detach(id: EntityId): void;
    /** Sets the input of an NPC, from the next tick until it is set again. It fires with the button "fire", at the present. */
    drive(id: BodyId, input: Input): void;
    /** Tells everyone the final scores and who won: a team or `NoTeam`, and a player or null. What follows is up to the rules. */
    endMatch(team: Team, player: BodyId | null): void;
    /** Takes a body out of a state, if it is in that. */
    endState(id: BodyId, state: string): void;
    /** Returns the entities of a kind, or with "" all. The loop may change and remove them. */
    entities(kind?: string): Entity[];
    /** Returns an entity, or null if the id names none. */
    entity(id: EntityId | null): Entity | null;
    /** Returns the players and the spectators. */
    everyone(): BodyId[];
    /** Returns where a body looks and shoots from. */
    eye(id: BodyId | null): Vec3;
    /** Returns the value of an entity's field. It throws if there is none. */
    field(id: EntityId | null, name: string): FieldValue;
    /** Returns whose `Room.playerId` that is, or null. */
    findPlayer(playerId: string): BodyId | null;
    /** Returns the player whom a spectator or a dead player follows, or null. */
    following(id: BodyId | null): BodyId | null;
    /** Returns how many more people could play. A bot's seat is free, and a held one is not. */
    freeSeats(): number;
    /**
     * Returns the next of some spawns that no enemy of a team is near and nobody stands on, or else the one with the most
     * space. The default spawns are the team's.
     */
    freeSpawn(team: Team, spawns?: readonly Spawn[]): Spawn;
    /** Returns the game. */
    game(): Game;
    /** Puts a loaded weapon in a body's first empty slot. A body that has it already gets its rounds instead. */
    give(id: BodyId, weapon: string): void;
    /**
     * Returns the team that a player's ticket names, or that of its party, or NoTeam. The player starts in it, and rules that
     * choose teams should respect it.
     */
    givenTeam(id: BodyId | null): Team;
    /** Changes a body as a pickup would, and reports whether that changed anything. */
    grant(id: BodyId, gift: Gift): boolean;
    /** Gives a living body health, up to that of its kind. */
    heal(id: BodyId, amount: number): void;
    /** Returns how many seats are held for players who have yet to come. */
    heldSeats(): number;
    /** Returns how many seats are held on one team. */
    heldSeatsOn(team: Team): number;
    /** Withholds a body from one client, or from `Everyone` but its own, or shows it again. It can still be hit. */
    hide(body: BodyId, viewer: BodyId | typeof Everyone, hidden: boolean): void;
    /**
     * Reports whether a living body has a button down in this tick: jump, crouch, sprint, reload, prone, lean_left, lean_right
     * or one of the game's own. It throws for any other name.
     */
    holding(id: BodyId | null, button: string): boolean;
    /**
     * Reports whether nothing that blocks sight is between two points now: the level, cover or an entity. A door that has shut
     * on a body hides no point within that body.
     */
    inSight(from: Vec3, to: Vec3): boolean;
    /** Reports whether a living body is in a state. */
    inState(id: BodyId, state: string): boolean;
    /** Returns what a body was told to do in this tick, a game's own buttons included. */
    input(id: BodyId | null): Required<Input>;
    /** Reports whether a body is alive. */
    isAlive(id: BodyId | null): boolean;
    /** Reports whether a player is one of the server's own bots. It still answers in `Rules.leave`. */
    isBot(id: BodyId | null): boolean;
    /** Reports whether an id is a player's, as opposed to that of an NPC, a spectator or nobody. */
    isPlayer(id: BodyId | null): boolean;
    /** Reports whether an id is a spectator's. */
    isSpectator(id: BodyId | null): boolean;
    /** Returns who decides hits. */
    judge(): "server" | "client" | "shadow";
    /**
     * Ends the connection of a player or spectator, with a text for it to read. Its seat cannot be resumed, and is given up at
     * the start of the next tick.
     */
    kick(id: BodyId, text?: string): void;
    /** Returns for how many players quick play would hold seats together if the room were empty. */
    largestParty(): number;
    /** Reports whether the room speaks the JSON dialect. */
    legacy(): boolean;
    /** Returns the level. */
    level(): Level;
    /** Returns the name of the map that is played, or nothing in a game that lists none. */
    levelName(): string;
    /** Returns the names of the game's maps, in the order of its rotation. */
    levelNames(): string[];
    /**
     * Returns the players and spectators who have kept their seats through a change of game or level, and whose clients do not
     * have the new one yet. They are among `Room.everyone`, and not yet among `Room.players`.
     */
    loading(): BodyId[];
    /** Makes a door ignore its triggers, or heed them again. */
    lockDoor(id: EntityId, locked: boolean): void;
    /** Gives a line of text to `Hooks.logged`. A server logs it, at a bounded rate and length. */
    log(text: string): void;
    /** Returns what everyone may know of a body that is present, such as the weapon in its hand. */
    looks(id: BodyId | null): Looks;
    /**
     * Returns up to how many people quick play sends: the capacity, or fewer if the teams have fewer places. With neither
     * limit it is 16, or more if bots fill the room beyond that.
     */
    matchSize(): number;
    /**
     * Moves an entity from where it is to a position, in a straight line that takes some time. A solid one carries those who
     * stand on it, and pushes those in its way. It is then attached to nothing.
     */
    moveTo(id: EntityId, pos: Vec3, takes: Seconds): void;
    /** Returns the name of a player or spectator, or else nothing. */
    name(id: BodyId | null): string;
    /** Returns a new navigator for an NPC. Keep it for as long as the NPC. */
    navigator(id: BodyId): Navigator;
    /** Returns the living bodies, players and NPCs, whose feet are within a distance of a point. */
    near(point: Vec3, within: number): BodyId[];
    /**
     * `Room.changeLevel` to the next map of the rotation, unless a change is due already. It does nothing in a game that has
     * no rotation, and reports whether the level will change.
     */
    nextLevel(): boolean;
    /** Clears the scores and starts a new round. After `Room.endMatch` it also calls `Room.nextLevel`. */
    nextMatch(): void;
    /** Starts a new round, in which inputs, shots and projectiles from the last one do nothing. Bodies stay as they are. */
    nextRound(): void;
    /** Returns the tick that is running, or else the last one run. */
    now(): Tick;
    /** Opens a door, or sends a lift on its way, even if it is locked. It returns by itself if it has a wait. */
    openDoor(id: EntityId): void;
    /** `Room.heal` beyond the health of the body's kind, up to the most that it can have. */
    overheal(id: BodyId, amount: number): void;
    /**
     * Returns a parameter as text, such as "30" or "true". One that the game does not declare is empty, and is reported to
     * `Hooks.failed`.
     */
    param(name: string): string;
    /** Returns a parameter that is true or false. Any other is false, and is reported. */
    paramFlag(name: string): boolean;
    /** Returns a parameter that is a number. Any other is 0, and is reported. */
    paramNumber(name: string): number;
    /** Returns a short way on foot between two positions, for a kind of body or else the first. */
    path(from: Vec3, to: Vec3, kind?: string): Waypoint[] | null;
    /** Puts an entity at a position at once. It is then attached to nothing. */
    place(id: EntityId, pos: Vec3): void;
    /** Field for a player. A player keeps its fields from joining to leaving, with or without a body. */
    playerField(player: BodyId | null, name: string): FieldValue;
    /**
     * Returns what the admin routes and the report call a player or spectator: the id in its ticket, or the one that a legacy
     * client chose, or else its number. For any other id it is empty.
     */
    playerId(id: BodyId | null): string;
    /** Returns the players, with a body or without. Spectators are not among them. */
    players(): BodyId[];
    /** Returns where the feet of a body are. It is cheaper than the same from `Room.body`. */
    position(id: BodyId | null): Vec3;
    /** Adds to a body's velocity, in m/s. An upward push lifts it off the ground. */
    push(id: BodyId, change: Vec3): void;
    /**
     * Returns a number from 0 up to but not 1. The numbers follow from `Config.secret`, and give nothing of it away. So a test
     * with a fixed secret repeats, and each room of a server has chance of its own.
     */
    random(): number;
    /** Returns a place on the playable floor, for a kind of body or else the first. Each can be reached from every other. */
    randomPlace(kind?: string): Vec3;
    /** Returns the ticks a second. */
    rate(): number;
    /** Loads a living body's guns and fills their reserves. */
    refill(id: BodyId): void;
    /** Takes a body out of the world without a death. A player stays on the roster, and can be spawned again. */
    remove(id: BodyId): void;
    /** Takes an entity out of the match. What rides on it stays where it is. */
    removeEntity(id: EntityId): void;
    /**
     * Puts the level's own entities back as they were when the room opened, for a new round. Those that still exist keep their
     * ids. It leaves those that the rules made.
     */
    restoreEntities(): void;
    /**
     * Has a body sent to one client, or to `Everyone`, whether or not it is in sight: for a flag carrier or a radar. It lasts
     * until it is called with false for the same client or for Everyone, or the body's player leaves. `Room.hide` wins over
     * it.
     */
    reveal(body: BodyId, viewer: BodyId | typeof Everyone, enabled: boolean): void;
    /** Returns the room's name. */
    roomName(): string;
    /**
     * Slows a body or speeds it up, by a scale of 0 to 16, for some time and in place of any scale before. A time of 0 ends
     * that.
     */
    scaleSpeed(id: BodyId, scale: number, lasts: Seconds): void;
    /** Returns a player's kills and deaths. Killing oneself is a death and no kill, and killing an ally counts for nobody. */
    score(id: BodyId | null): { kills: number; deaths: number };
    /** Sends a game's own event to some players and spectators. */
    send(audience: readonly BodyId[], name: string, data?: string): void;
    /**
     * Turns an entity on or off. One that is off blocks nothing and cannot be touched, and clients are told so. Either way it
     * no longer waits to respawn.
     */
    setActive(id: EntityId, active: boolean): void;
    /** Sets the rounds in a weapon's magazine and in its reserve. */
    setAmmo(id: BodyId, weapon: string, ammo: Ammo): void;
    /** Sets a body's armour, which takes its kind's share of each damage until it is used up. */
    setArmour(id: BodyId, armour: number): void;
    /** Sets an entity's health, from 1 to that of its kind. */
    setEntityHealth(id: EntityId, health: number): void;
    /**
     * Puts an entity on a team, which then sees its team's fields and is spared by friendly fire. A field named "team" that
     * everyone sees, with a range within 0..255, is the same value: setting either sets both.
     */
    setEntityTeam(id: EntityId, team: Team): void;
    /**
     * Sets an entity's field, to a value of its type: a number, a boolean, the name of a choice, or the id of a body or an
     * entity that exists, or null for none. An unchanged value costs nothing.
     */
    setField(id: EntityId, name: string, value: FieldValue): void;
    /**
     * Changes who decides hits, and tells everyone. A shot that is already fired stays with its judge. A switch to the shadow
     * judge starts a new `Report`. It throws if there is no such judge.
     */
    setJudge(judge: "server" | "client" | "shadow"): void;
    /** Chooses, by name, the map of a legacy room's next match. */
    setMap(name: string): void;
    /** Gives an entity to a player or an NPC until that one is gone, or to null. */
    setOwner(id: EntityId, owner: BodyId | null): void;
    /** Changes a parameter that the game declares. It outlasts a change of level, so rules can carry a score across in one. */
    setParam(name: string, value: FieldValue): void;
    /** `Room.setField` for a player. */
    setPlayerField(player: BodyId, name: string, value: FieldValue): void;
    /**
     * Sets a key of the room's state, which every client has, however late it joins. An empty value removes the key, and an
     * unchanged one costs nothing.
     */
    setState(key: string, value: string): void;
    /** Changes the team of a player or an NPC. A player takes the lowest slot that is free there. */
    setTeam(id: BodyId, team: Team): void;
    /**
     * Lets one spectator, such as a caster, see the whole match live, or ends that. One that has seen it live then follows a
     * player, even where spectators are delayed. It does nothing for a player.
     */
    showAll(spectator: BodyId, enabled: boolean): void;
    /** Starts a player's next life, alive or not, where the rules say. */
    spawn(player: BodyId): void;
    /** Starts the next life of a player or an NPC. It throws if the game has no such kind or loadout. */
    spawnAs(id: BodyId, placement: Placement): void;
    /** Returns the places to spawn at. */
    spawns(): Spawn[];
    /**
     * Puts a body in one of its kind's states, whatever that one's condition and cooldown. With a time of 0 it lasts as the
     * game says, which for a state with no button and no time is until `Room.endState`.
     */
    startState(id: BodyId, state: string, lasts?: Seconds): void;
    /** Returns the value of a key of the room's state, or nothing. */
    state(key: string): string;
    /** Returns the status of a body. That of null is zero. */
    status(id: BodyId | null): Status;
    /**
     * Keeps a body from moving, jumping, firing and using abilities for some time, in place of any stun before. It can still
     * aim. A time of 0 ends that.
     */
    stun(id: BodyId, lasts: Seconds): void;
    /** Takes a weapon from a body, unless that is its last. The others keep their slots. */
    take(id: BodyId, weapon: string): void;
    /** Returns the team of a player or an NPC, or else NoTeam. */
    team(id: BodyId | null): Team;
    /** Returns a player's place in its team, from 0. It lasts until the player leaves that team. */
    teamSlot(id: BodyId | null): number;
    /**
     * Returns the places for a team to spawn at: those that the level marks as its own, or else those that are no team's, or
     * else all. `NoTeam` has all.
     */
    teamSpawns(team: Team): Spawn[];
    /**
     * Returns the team that suits a new player, of the rules' `Teams`: its `Room.givenTeam`, or the one that it is on already,
     * or else the smallest. That counts held seats, and spreads people evenly among the bots.
     */
    teamToJoin(player: BodyId | null): Team;
    /** Moves a living body to pos. Nobody sees it travel, and no shot at where it was can hurt it. */
    teleport(id: BodyId, pos: Vec3): void;
    /** Returns how many ticks some time takes. */
    ticks(span: Seconds): Tick;
    /** Returns `Room.now` in seconds. */
    time(): number;
    /** Reports whether a living body is within the reach of an entity, as of its last step. */
    touching(body: BodyId | null, id: EntityId | null): boolean;
    /** Sets which way an entity faces, at once. */
    turn(id: EntityId, yaw: Radians): void;
    /** Returns the level's volumes that a living body is in, as of its last step. */
    volumes(body: BodyId | null): Volume[];
    /**
     * Reports whether a dead player's killcam is on its way or playing. Rules can put off the respawn for that. It ends when
     * the player stops the killcam, and whatever its client does, some seconds after the death.
     */
    watchesKillcam(player: BodyId | null): boolean;
    /** Returns the bodies that a client is not being sent: those out of its sight, and those that `Room.hide` hides from it. */
    withheld(from: BodyId | null): BodyId[];
  }

  /** The level: what never moves, and its markup. */
  export interface Level {
    /** Returns the box around the level. */
    bounds(): Box;
    /**
     * Returns where a ray first meets the level within a reach, which may be Infinity. It meets what blocks bodies, unless the
     * layer says otherwise. Bodies and entities are no part of the level.
     */
    cast(from: Vec3, dir: Vec3, reach: number, layer?: "bodies" | "shots" | "sight"): Hit | null;
    /** Returns the floor that an upright body of some height is sunk in, as when a marker is placed by its centre. */
    floorAbove(feet: Vec3, height: number): Vec3 | null;
    /** Returns the height below which a body dies. */
    killZ(): number;
    /** Returns the markers that match a pattern, such as "flag_*" or "team=red", or else all. */
    markers(pattern?: string): Marker[];
    /** Returns the objects that were taken out of the level to be entities. */
    parts(): Part[];
    /** Returns all the level's volumes. */
    volumes(): Volume[];
    /** Returns the volumes that an upright capsule touches, or without a radius and height those that a point is in. */
    volumesAt(feet: Vec3, radius?: number, height?: number): Volume[];
  }

  /** Walks one NPC round obstacles, and keeps it from falling off edges. */
  export interface Navigator {
    /** Returns the waypoints that are left. */
    ahead(): Waypoint[];
    /** Sets what the next plans go round. */
    avoid(obstacles: readonly Obstacle[]): void;
    /** Reports whether the NPC has arrived or given up. */
    done(): boolean;
    /** Sets out for a place, and reports whether there is a way to it. To chase, plan about once a second. */
    plan(to: Vec3): boolean;
    /**
     * Returns the input that follows the plan, for `Room.drive`. Call it in each tick. The NPC looks where it goes, unless it
     * is given an aim. The pace is a share of its full speed, and 1 by default.
     */
    steer(aim?: Aim, pace?: number): Required<Input>;
    /** Reports whether the NPC has given up. */
    stuck(): boolean;
  }

  /** Returns how far apart two points are. */
  export function distance(a: Vec3, b: Vec3): number;
  /** Returns a + b. */
  export function add(a: Vec3, b: Vec3): Vec3;
  /** Returns a - b. */
  export function subtract(a: Vec3, b: Vec3): Vec3;
  /** Returns a vector times a number. */
  export function scale(v: Vec3, by: number): Vec3;
  /** Returns the dot product. */
  export function dot(a: Vec3, b: Vec3): number;
  /** Returns the cross product. */
  export function cross(a: Vec3, b: Vec3): Vec3;
  /** Returns the length of a vector. */
  export function length(v: Vec3): number;
  /** Returns a vector of length 1 in the same direction, or zero for zero. */
  export function normalize(v: Vec3): Vec3;
  /** Returns the aim that points in a direction. */
  export function aimAlong(dir: Vec3): Aim;
  /** Returns the vector of length 1 that an aim points along. */
  export function direction(aim: Aim): Vec3;

  /** A direction as yaw and pitch. */
  export interface Aim {
    yaw: Radians;
    pitch: Radians;
  }

  /** What a gun has left. */
  export interface Ammo {
    /** in the magazine */
    rounds: number;
    /** besides; always 0 for a weapon with an unlimited reserve */
    reserve: number;
  }

  /** Rounds for one weapon, which a body gets only if it has that weapon. */
  export interface AmmoGift {
    weapon: string;
    rounds: number;
  }

  /**
   * All that a mover needs in order to take the next step. Its owner is sent the whole of it; everyone else gets only its
   * `Pose`.
   */
  export interface Body {
    /** of the feet */
    pos: Vec3;
    /** m/s; relative to the prop that it stands on, if any */
    vel: Vec3;
    /** of the lower body or the hull */
    facing: Euler;
    aim: Aim;
    /** 0 standing to 1 crouched */
    crouch: number;
    /** 0 to 1; above 0 only from a full crouch */
    prone: number;
    /** -1 to the left, to 1 to the right */
    lean: number;
    grounded: boolean;
    /** the mover's own state, which nothing else reads */
    own: number[];
  }

  /** A kind of body, as data that a server can send to its clients. */
  export interface BodyKind {
    name: string;
    health: number;
    mover: MoverSpec;
    shape: Shape;
    states: BodyState[];
    vitals: Vitals;
  }

  /**
   * Something that a body can be in for a while, such as a dash, a slide or a burst of speed. A button starts it inside the
   * step, so that its owner predicts it. The rules can start it too.
   */
  export interface BodyState {
    name: string;
    /** Starts it when pressed. With none, only the rules and pickups do. */
    button: string[];
    /** Makes it last only while the button is down. */
    held: boolean;
    /** AirUses, if above 0, is how often it can start in the air before the body lands, climbs or swims. */
    airUses: number;
    /** At least one tick. For a held state, or one with no button, 0 sets no limit. */
    lasts: Seconds;
    /** Counts from its start, or for a held state from its end. */
    cooldown: Seconds;
    /**
     * The least velocity that the body has in that direction as the state starts: in m/s, with +X ahead, +Y to the left and +Z
     * up.
     */
    impulse: Vec3;
    /** The time over which its scales come in evenly, and go out again. What it disables stays so until they are out. */
    raise: Seconds;
    /** the body crouches, as if that button were down */
    crouch: boolean;
    /** likewise */
    prone: boolean;
    /** by which sights magnify the picture; 0 means 1 */
    zoom: number;
  }

  /** An axis-aligned box. */
  export interface Box {
    min: Vec3;
    max: Vec3;
  }

  /** A third-person game's camera, in the frame of its own aim: +X ahead, +Y to the left, the origin at the body's eye. */
  export interface Camera {
    /** where it is unless a client moves it */
    boom: Vec3;
    /**
     * The envelope that it must stay in: up to MaxBack behind the eye, and up to MaxSide from the line through the eye, in any
     * direction.
     */
    maxBack: number;
    /**
     * The envelope that it must stay in: up to MaxBack behind the eye, and up to MaxSide from the line through the eye, in any
     * direction.
     */
    maxSide: number;
  }

  /** A client that asks for a seat. */
  export interface Candidate {
    /** as the roster would have it; empty if it gave none */
    name: string;
    /** The id in its ticket, or the one that a legacy client chose. Otherwise it is empty. */
    playerId: string;
    /** that its ticket or its held seat names, or NoTeam */
    team: Team;
    spectator: boolean;
    /** it is one of the server's own */
    bot: boolean;
    /** a seat is held for it */
    held: boolean;
    /** True when quick play asks whether to send somebody here. No name or player id is known yet. */
    early: boolean;
  }

  /**
   * A solid box that shuttles back and forth, such as a door or a lift. Its place is a function of time alone, so it costs
   * no bytes, a client predicts it exactly, and it rewinds without a history.
   */
  export interface Cover {
    name: string;
    /** where it starts */
    box: Box;
    /** from there to its other end */
    travel: Vec3;
    /** that one way takes */
    move: Seconds;
    /** at each end */
    wait: Seconds;
    /** of its whole schedule, which starts with a wait at tick 0 */
    delay: Seconds;
  }

  /** Harm that is about to be done. */
  export interface Damage {
    /** the attacker may be null, or the victim itself */
    attacker: BodyId | null;
    /** the attacker may be null, or the victim itself */
    victim: BodyId;
    amount: number;
    /** its name; empty for damage from the rules or the level */
    weapon: string;
    /** empty for the body as a whole */
    part: string;
  }

  /** An entity as it is now. */
  export interface Entity {
    id: EntityId;
    kind: string;
    /** of the marker or object that it comes from; empty for one that the rules made */
    name: string;
    pos: Vec3;
    yaw: Radians;
    team: Team;
    /** or null */
    owner: BodyId | null;
    /** or null */
    carrier: BodyId | null;
    health: number;
    /** it is not turned off, nor waiting to respawn */
    active: boolean;
    /** by `Room.moveTo`, or as a door */
    moving: boolean;
    /** it is a door that is open or opening */
    open: boolean;
  }

  /** A kind of entity. Lengths are metres. */
  export interface EntityKind {
    name: string;
    /** Its shape, around its position, unless it has a part of the level for that. */
    box: Box;
    blocks: ("bodies" | "shots" | "sight")[];
    /** Reach, if above 0, is within how far of its shape a body touches it. */
    reach: number;
    /** Health, if above 0, is how much damage breaks it. */
    health: number;
    fields: Field[];
  }

  /**
   * An orientation in a form that is stored exactly: yaw about Z, then pitch toward +Z, then roll about the nose, right side
   * down. The zero value faces +X with +Y to its left.
   */
  export interface Euler {
    yaw: Radians;
    pitch: Radians;
    roll: Radians;
  }

  /**
   * Scales damage with the distance flown: in full up to From, by Factor from To on, and evenly between. The zero value has
   * none.
   */
  export interface Falloff {
    from: number;
    to: number;
    factor: number;
  }

  /** A named value that the rules keep on an entity or a player. */
  export interface Field {
    name: string;
    type: string;
    /** And Max bound an integer or a number. It starts at 0, or at the bound nearest to that. */
    min: number;
    /** Min and Max bound an integer or a number. It starts at 0, or at the bound nearest to that. */
    max: number;
    /** it starts at the first */
    choices: string[];
  }

  /** All that a client needs to know of a game in order to predict it. */
  export interface Game {
    name: string;
    /** 20 to 128 */
    tickRate: number;
    /** ticks between snapshots */
    publishEvery: Tick;
    /** how long held input is repeated for a silent client */
    inputTimeout: Seconds;
    maxRewind: Seconds;
    physics: Physics;
    /** in third person */
    camera: Camera;
    kinds: BodyKind[];
    weapons: Weapon[];
    loadouts: Loadout[];
    /** the names of the game's own, from sim.GameButton up */
    buttons: string[];
    entities: EntityKind[];
    playerFields: Field[];
  }

  /** A change to a living body. Its zero parts change nothing. */
  export interface Gift {
    /** Go in empty slots. A body that has one already gets its rounds instead. */
    weapons?: string[];
    ammo?: AmmoGift[];
    /** up to the health of the body's kind */
    health?: number;
    /** health that may go beyond that */
    overheal?: number;
    armour?: number;
    /** of the body's kind; a body of a kind without it gets none */
    state?: string;
    /** 0 for as long as the state lasts by itself */
    stateFor?: Seconds;
    /** scales the body's, for SpeedFor */
    speed?: number;
    speedFor?: Seconds;
    stun?: Seconds;
    /** m/s */
    push?: Vec3;
  }

  /** Health that is about to be given. */
  export interface Healing {
    /** the healer may be null, or the target itself */
    healer: BodyId | null;
    /** the healer may be null, or the target itself */
    target: BodyId;
    amount: number;
    /** its name; empty for a blast of the rules */
    weapon: string;
  }

  /** A height above the feet in each stance. Prone is 0 for a body that cannot lie down. */
  export interface Heights {
    standing: number;
    crouched: number;
    prone: number;
  }

  /** Where a ray meets the level. */
  export interface Hit {
    pos: Vec3;
    distance: number;
    /** of the triangle's front, whichever side was hit */
    normal: Vec3;
    /** its name */
    surface: string;
  }

  /** One tick of a player's intent. The zero value stands still and aims along +X. */
  export interface Input {
    /** move axes, -FullAxis to FullAxis, see Perspective */
    forward?: Axis;
    /** move axes, -FullAxis to FullAxis, see Perspective */
    right?: Axis;
    /** move axes, -FullAxis to FullAxis, see Perspective */
    up?: Axis;
    aim?: Aim;
    buttons?: string[];
    /** of the weapon to hold, in the loadout */
    slot?: number;
  }

  /** Follows the Hit that ends a life. */
  export interface Kill {
    tick: Tick;
    killer: BodyId | null;
    victim: BodyId;
    /** it counts for the killer, as the kill of an enemy does */
    scored: boolean;
    /** by an ally, so it counts for nobody: not even as a death */
    friendly: boolean;
    weapon: string;
  }

  /** The weapons that a body spawns with, the first in its hands. */
  export interface Loadout {
    name: string;
  }

  /** What everyone may know of a body besides its pose. */
  export interface Looks {
    /** the name of one of the game's kinds */
    kind: string;
    health: number;
    team: Team;
    /** the name of one of the game's weapons */
    weapon: string;
    grounded: boolean;
    reloading: boolean;
  }

  /** A named place, such as where a flag or a pickup goes. */
  export interface Marker {
    name: string;
    /** of the feet */
    pos: Vec3;
    yaw: Radians;
    properties: Record<string, string>;
  }

  /** Names a mover and gives its numbers. */
  export interface MoverSpec {
    name: string;
    numbers: number[];
  }

  /** Scales the damage to one part of a body. */
  export interface Multiplier {
    part: string;
    factor: number;
  }

  /** Something solid that is not of the level, such as a crate or a shut door. */
  export interface Obstacle {
    bounds: Box;
    /**
     * About how many metres a path goes out of its way for each metre that it would go through the obstacle. A low one suits
     * what may open.
     */
    detour: number;
  }

  /** An object that was taken out of the level to be an entity's shape: a door, a lift, a crate. */
  export interface Part {
    name: string;
    origin: Vec3;
    properties: Record<string, string>;
  }

  /** What holds for every body of a game. */
  export interface Physics {
    /** the fastest that an aim turns, in radians a second; 0 for no cap */
    turnRate: number;
    /** bodies block each other */
    solid: boolean;
    covers: Cover[];
  }

  /** Where and as what a body starts a life. */
  export interface Placement {
    /** of the feet */
    pos: Vec3;
    yaw?: Radians;
    /** m/s */
    vel?: Vec3;
    /** names of the game's kinds and loadouts */
    kind?: string;
    /** names of the game's kinds and loadouts */
    loadout?: string;
  }

  /**
   * What can be hit of a body, and where it sees from. Its points are in the body's own frame: the origin at the feet, +X
   * ahead, +Y to the left.
   */
  export interface Shape {
    /** shots start here */
    eye: Heights;
    /** How far a full lean moves the eye to the side. */
    leanReach: number;
    /**
     * And Height give the upright capsule that blocks other bodies, where a game makes them solid. With no radius the body
     * blocks nothing.
     */
    radius: number;
    height: Heights;
  }

  /** What a team plays as. */
  export interface Side {
    kind?: string;
    loadout?: string;
    /** Has a place for each slot. Without them the team starts at the level's spawns for it, or else at one end of the level. */
    spawns?: Spawn[];
  }

  /** A place where a body starts a life. */
  export interface Spawn {
    /** of the feet */
    pos: Vec3;
    yaw: Radians;
  }

  /**
   * The blast where a bullet ends on something. Distances are to a body's nearest hitbox that the level and cover do not
   * shield.
   */
  export interface Splash {
    /** at which the damage has fallen evenly to nothing; 0 for no blast */
    radius?: number;
    /** at the centre */
    damage?: number;
    /** within this it kills outright */
    lethal?: number;
    /** m/s that it adds to a body at the centre, away from there; it falls as the damage does */
    push?: number;
    /** the share of the damage that its own shooter is spared */
    selfRelief?: number;
    /** at the centre, to teammates and to its own shooter, who then take no Damage */
    heal?: number;
  }

  /** What a body is, apart from how it moves. */
  export interface Status {
    /** the name of one of the game's kinds */
    kind: string;
    health: number;
  }

  /** How rules divide the players. The zero value is a game without teams. */
  export interface Teams {
    /** the teams are numbered from 1 to this */
    count?: number;
    /** the most players on one, or 0 for no limit */
    size?: number;
  }

  /** The bounds on a kind's armour and overheal. Each zero stands for a default. */
  export interface Vitals {
    /** the default is its Health */
    maxArmour: number;
    spawnArmour: number;
    /** the share of damage that armour takes; the default is 2/3 */
    absorbs: number;
    /** the most health; the default is twice its Health */
    maxOverheal: number;
    /** health a second that it loses while above its Health */
    overhealDecay: number;
  }

  /** A convex region that acts on the bodies that touch it, or only tells the rules of them. It is never solid. */
  export interface Volume {
    name: string;
    properties: Record<string, string>;
    /** m/s; zero for none */
    launch: Vec3;
    /** m/s; 0 for none */
    climb: number;
    /** m/s; 0 for none */
    swim: number;
    /** a second, or `Fatal` */
    damage: number;
  }

  /** A point of the floor to head straight for. Take it as reached from about half a metre away. */
  export interface Waypoint {
    pos: Vec3;
    /** it takes a jump to get here from the one before */
    jump: boolean;
  }

  /** A weapon. Lengths are metres. */
  export interface Weapon {
    name: string;
    /** between shots */
    interval: Seconds;
    /** shots for each pull, in the mode Burst */
    burst: number;
    /** between the last shot of a burst and the next */
    burstPause: Seconds;
    /** rounds */
    magazine: number;
    /** rounds to reload from; 0 for unlimited */
    reserve: number;
    /** that pickups can bring it to, if that is above Reserve */
    maxReserve: number;
    /** the magazine is all that a life gets */
    noReload: boolean;
    /** its shots spend no rounds */
    noAmmo: boolean;
    reload: Seconds;
    /** from switching to it until it can fire */
    draw: Seconds;
    /**
     * Where shots leave, from the eye: +X along the aim, +Y to its left. In first person they leave the eye itself unless
     * FromMuzzle is set.
     */
    muzzle: Vec3;
    fromMuzzle: boolean;
    /** of a hitscan shot, and of the search for what any shot is aimed at */
    range: number;
    /** half the width of the cone that bullets fall in, at random by the room's Secret */
    spread: Radians;
    /** bullets in a shot; 0 means 1 */
    pellets: number;
    recoilReset: Seconds;
    /** of each bullet */
    damage: number;
    /** a part that is not listed counts once */
    multipliers: Multiplier[];
    falloff: Falloff;
    splash: Splash;
    /** The health that each bullet gives to a teammate, who then takes no Damage. See `Spec.mends`. */
    heal: number;
    /** Has hosts draw a run of its shots as one unbroken line. It is automatic and hitscan. */
    beam: boolean;
  }
}

interface Console {
  /** Writes a line to the server's log. */
  log(...data: unknown[]): void;
  debug(...data: unknown[]): void;
  info(...data: unknown[]): void;
  warn(...data: unknown[]): void;
  error(...data: unknown[]): void;
}
declare var console: Console;

/** Calls a function before the first `tick` that is at least so many milliseconds of the match later. */
declare function setTimeout(callback: () => void, milliseconds?: number): number;
/** Calls a function again and again, at most once a tick. */
declare function setInterval(callback: () => void, milliseconds?: number): number;
declare function clearTimeout(timer: number | undefined): void;
declare function clearInterval(timer: number | undefined): void;
