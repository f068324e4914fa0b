export { type Axes, aimAt, babylonAxes, threeAxes } from "./axes.js";
export type { Client } from "./client.js";
export { connect, type Options } from "./connect.js";
export { JoinError } from "./errors.js";
export type * from "./events.js";
export type { Transport } from "./link/link.js";
export { findRoom, type Room } from "./room.js";
export type { Figure, Stats } from "./stats.js";
export type * from "./types.js";
