export { type Axes, aimAt, babylonAxes, threeAxes } from "./axes.js";
export type { Client, Options } from "./client.js";
export { connect } from "./connect.js";
export { JoinError, type JoinReason } from "./errors.js";
export {
  type HeldSeats,
  holdSeats,
  type QuickPlayClient,
  type QuickPlayOptions,
  quickPlay,
  type SeatOptions,
} from "./quickplay.js";
export { type Descriptor, findRoom, type Models, modelUrl } from "./room.js";
export { canResume } from "./seats.js";
export type { Figure, Stats } from "./stats.js";
export type * from "./types.js";
