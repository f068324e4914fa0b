// Code generated from the tables of client/abi by `go test ./client/abi/generate -update`. DO NOT EDIT.
import * as convert from "../convert.js";
import type { Reader } from "../reader.js";
import type * as types from "./types.js";

/** Of the core's interface. */
export const REVISION = 2;

export function readStep(reader: Reader): types.Step {
  return {
    frame: readFrame(reader),
    removedEntities: reader.list(() => reader.number()),
    changedEntities: reader.list(() => readEntity(reader)),
    playerFields: reader.list(() => readPlayerFields(reader)),
  };
}

export function readFrame(reader: Reader): Omit<types.Frame, "entities" | "entityChanges"> {
  return {
    viewTime: reader.number(),
    self: readBody(reader),
    velocity: readVec3(reader),
    eye: readVec3(reader),
    camera: readVec3(reader),
    look: readAim(reader),
    following: reader.flag() ? reader.number() : null,
    killcam: reader.flag() ? readKillcam(reader) : null,
    delay: reader.number(),
    recoil: readAim(reader),
    spread: reader.number(),
    cone: readCone(reader),
    sights: reader.number(),
    zoom: reader.number(),
    arms: readArms(reader),
    moverState: reader.list(() => reader.number()),
    armour: reader.number(),
    states: convert.toStates(readOwnStates(reader), reader),
    speedScale: reader.number(),
    slowLeft: reader.number(),
    stunLeft: reader.number(),
    others: reader.list(() => readBody(reader)),
    covers: reader.list(() => readBox(reader)),
    projectiles: reader.list(() => readProjectile(reader)),
    beams: reader.list(() => readBeam(reader)),
  };
}

export function readBody(reader: Reader): types.Body {
  return {
    id: reader.number(),
    kind: reader.number(),
    life: reader.number(),
    health: reader.number(),
    team: reader.number(),
    weapon: reader.number(),
    grounded: reader.flag(),
    reloading: reader.flag(),
    position: readVec3(reader),
    facing: readQuat(reader),
    aim: readAim(reader),
    crouch: reader.number(),
    prone: reader.number(),
    lean: reader.number(),
    animation: reader.flag() ? readAnimationState(reader) : null,
    states: convert.toStateNames(readActiveStates(reader), reader),
    aiming: reader.flag(),
    slowed: reader.flag(),
    stunned: reader.flag(),
  };
}

export function readPose(reader: Reader): types.Pose {
  return {
    position: readVec3(reader),
    facing: readQuat(reader),
    aim: readAim(reader),
    crouch: reader.number(),
    prone: reader.number(),
    lean: reader.number(),
    animation: reader.flag() ? readAnimationState(reader) : null,
  };
}

export function readVec3(reader: Reader): types.Vec3 {
  return {
    x: reader.number(),
    y: reader.number(),
    z: reader.number(),
  };
}

export function readQuat(reader: Reader): types.Quat {
  return {
    x: reader.number(),
    y: reader.number(),
    z: reader.number(),
    w: reader.number(),
  };
}

export function readAim(reader: Reader): types.Aim {
  return {
    yaw: reader.number(),
    pitch: reader.number(),
  };
}

export function readAnimationState(reader: Reader): types.AnimationState {
  return {
    motion: reader.number(),
    previous: reader.number(),
    stride: reader.number(),
    age: reader.number(),
    previousAge: reader.number(),
  };
}

export function readActiveStates(reader: Reader): types.ActiveStates {
  return {
    kind: reader.number(),
    bits: reader.number(),
  };
}

export function readKillcam(reader: Reader): types.Killcam {
  return {
    killer: reader.number(),
    victim: reader.number(),
    name: reader.text(),
    weapon: reader.flag() ? reader.number() : null,
    sentence: reader.text(),
    progress: reader.number(),
    length: reader.number(),
    fatal: reader.flag(),
    rewind: reader.number(),
    covered: reader.number(),
  };
}

export function readCone(reader: Reader): types.Cone {
  return {
    base: reader.number(),
    firing: reader.number(),
    moving: reader.number(),
    inAir: reader.number(),
    scale: reader.number(),
  };
}

export function readArms(reader: Reader): types.Arms {
  return {
    loadout: reader.number(),
    slot: reader.number(),
    reloadLeft: reader.number(),
    drawLeft: reader.number(),
    ammo: reader.list(() => readAmmo(reader)),
    weapons: reader.list(() => reader.flag() ? reader.number() : null),
  };
}

export function readAmmo(reader: Reader): types.Ammo {
  return {
    rounds: reader.number(),
    reserve: reader.number(),
  };
}

export function readOwnStates(reader: Reader): types.OwnStates {
  return {
    kind: reader.number(),
    timers: reader.list(() => readStateTimers(reader)),
  };
}

export function readStateTimers(reader: Reader): types.StateTimers {
  return {
    active: reader.flag(),
    left: reader.number(),
    cooldown: reader.number(),
    airUses: reader.number(),
  };
}

export function readBox(reader: Reader): types.Box {
  return {
    min: readVec3(reader),
    max: readVec3(reader),
  };
}

export function readProjectile(reader: Reader): types.Projectile {
  return {
    shooter: reader.number(),
    id: reader.number(),
    held: reader.flag(),
    bullet: reader.number(),
    weapon: reader.number(),
    position: readVec3(reader),
    velocity: readVec3(reader),
  };
}

export function readShotRef(reader: Reader): types.ShotRef {
  return {
    shooter: reader.number(),
    id: reader.number(),
    held: reader.flag(),
  };
}

export function readBeam(reader: Reader): types.Beam {
  return {
    shooter: reader.number(),
    weapon: reader.number(),
    from: readVec3(reader),
    to: readVec3(reader),
    result: reader.text() as types.Result,
    target: reader.flag() ? reader.number() : null,
    normal: readVec3(reader),
    unseen: reader.flag(),
  };
}

export function readEntity(reader: Reader): types.Entity {
  return {
    id: reader.number(),
    kind: convert.toKindName(reader.number(), reader),
    position: readVec3(reader),
    yaw: reader.number(),
    facing: readQuat(reader),
    box: readBox(reader),
    part: reader.flag() ? reader.number() : null,
    team: reader.number(),
    owner: reader.flag() ? reader.number() : null,
    carrier: reader.flag() ? reader.number() : null,
    active: reader.flag(),
    hidden: reader.flag(),
    health: reader.number(),
    fields: convert.toFields(readFieldValues(reader), reader),
  };
}

export function readFieldValues(reader: Reader): types.FieldValues {
  return {
    kind: reader.flag() ? reader.number() : null,
    values: reader.list(() => reader.flag() ? reader.number() : null),
  };
}

export function readPlayerFields(reader: Reader): types.PlayerFields {
  return {
    id: reader.number(),
    fields: convert.toFields(readFieldValues(reader), reader),
  };
}

export function readPreview(reader: Reader): types.Preview {
  return {
    origin: readVec3(reader),
    end: readVec3(reader),
    target: reader.flag() ? reader.number() : null,
    hitbox: reader.flag() ? reader.number() : null,
    entity: reader.flag() ? reader.number() : null,
    blocked: reader.flag(),
  };
}

export function readCapsule(reader: Reader): types.Capsule {
  return {
    a: readVec3(reader),
    b: readVec3(reader),
    radius: reader.number(),
  };
}

export function readLevel(reader: Reader): types.Level {
  return {
    surfaces: reader.list(() => readSurface(reader)),
    bounds: readBox(reader),
    markers: reader.list(() => readMarker(reader)),
    volumes: reader.list(() => readVolume(reader)),
    parts: reader.list(() => readPart(reader)),
  };
}

export function readSurface(reader: Reader): types.Surface {
  return {
    name: reader.text(),
    blocks: readBlocks(reader),
    penetration: reader.number(),
    triangles: reader.floats(),
  };
}

export function readBlocks(reader: Reader): types.Blocks {
  return {
    bodies: reader.flag(),
    shots: reader.flag(),
    sight: reader.flag(),
  };
}

export function readMarker(reader: Reader): types.Marker {
  return {
    name: reader.text(),
    position: readVec3(reader),
    yaw: reader.number(),
    properties: convert.toProperties(reader.list(() => readProperty(reader)), reader),
  };
}

export function readProperty(reader: Reader): types.Property {
  return {
    name: reader.text(),
    value: reader.text(),
  };
}

export function readVolume(reader: Reader): types.Volume {
  return {
    name: reader.text(),
    launch: reader.flag() ? readVec3(reader) : null,
    climb: reader.number(),
    swim: reader.number(),
    damage: reader.number(),
    bounds: readBox(reader),
    triangles: reader.floats(),
    properties: convert.toProperties(reader.list(() => readProperty(reader)), reader),
  };
}

export function readPart(reader: Reader): types.Part {
  return {
    name: reader.text(),
    origin: readVec3(reader),
    surfaces: reader.list(() => readSurface(reader)),
    properties: convert.toProperties(reader.list(() => readProperty(reader)), reader),
  };
}

export function readTotals(reader: Reader): types.Totals {
  return {
    syncBytes: readSeries(reader),
    updBytes: readSeries(reader),
    eventBytes: readSeries(reader),
    rtt: readSeries(reader),
    inputAge: readSeries(reader),
    facingError: readSeries(reader),
    correction: readSeries(reader),
    snapshots: reader.number(),
    lost: reader.number(),
    claims: reader.number(),
    rejected: reader.number(),
    missed: reader.number(),
  };
}

export function readSeries(reader: Reader): types.Series {
  return {
    count: reader.number(),
    sum: reader.number(),
    max: reader.number(),
  };
}
