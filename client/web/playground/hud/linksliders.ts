/** A body of the admin route that shapes a link. A field that is given replaces that part of the named link. */
export interface Link {
  link?: string;
  rtt_ms?: number;
  jitter_ms?: number;
  loss_percent?: number;
  loss_run?: [least: number, most: number];
  stall_ms?: [least: number, most: number];
  queue_ms?: number;
  reroute_ms?: number;
}

interface LinkSlider {
  id: string;
  unit: string;
  /** Returns the part of a link that the slider sets. */
  request(value: number): Link;
  read(link: Link): number | undefined;
}

export const LINK_NAMES = ["none", "wifi", "mobile", "congested"];

// A slider for a range sets its upper end.
export const LINK_SLIDERS: LinkSlider[] = [
  { id: "lag", unit: " ms", request: (ms) => ({ rtt_ms: ms }), read: (link) => link.rtt_ms },
  { id: "jitter", unit: " ms", request: (ms) => ({ jitter_ms: ms }), read: (link) => link.jitter_ms },
  { id: "loss", unit: "%", request: (percent) => ({ loss_percent: percent }), read: (link) => link.loss_percent },
  { id: "run", unit: "", request: (most) => ({ loss_run: [Math.ceil(most / 2), most] }), read: (link) => link.loss_run?.[1] },
  { id: "stall", unit: " ms", request: (ms) => ({ stall_ms: [Math.round(ms / 3), ms] }), read: (link) => link.stall_ms?.[1] },
  { id: "queue", unit: " ms", request: (ms) => ({ queue_ms: ms }), read: (link) => link.queue_ms },
  { id: "reroute", unit: " ms", request: (ms) => ({ reroute_ms: ms }), read: (link) => link.reroute_ms },
];
