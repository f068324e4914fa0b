import type { Client, Judge } from "@hindsight/client";
import type { Admin } from "../admin.js";
import { element, messageOf, setText } from "./dom.js";
import { LINK_NAMES, LINK_SLIDERS, type Link } from "./linksliders.js";

const PRESET_MS = 200;
const JUDGES: Judge[] = ["server", "shadow", "client"];
const slider = (name: string): HTMLInputElement => element(name, HTMLInputElement);

/** The controls that need the admin token. The server shapes the link: nothing is delayed or dropped in the page. */
export class AdminPanel {
  #client: Client | null = null;
  #wanted: Link = {};
  /** What the server last granted: the request, and its answer with every condition filled in. */
  #granted: { request: Link; answer: Link } = { request: {}, answer: {} };
  // Requests go one at a time, so that the last one made is the one that holds.
  #queue = Promise.resolve();

  constructor(readonly admin: Admin) {
    for (const { id, request } of LINK_SLIDERS) {
      slider(id).addEventListener("input", () => this.#show());
      slider(id).addEventListener("change", () => this.#sendLink({ ...this.#wanted, ...request(slider(id).valueAsNumber) }));
    }
    for (const name of LINK_NAMES) {
      element(`link-${name}`).addEventListener("click", () => this.#sendLink(name === "none" ? {} : { link: name }));
    }
    for (const judge of JUDGES) {
      element(`judge-${judge}`).addEventListener("click", () => this.#enqueue(() => admin.put("judge", { judge })));
    }
    element("preset").addEventListener("click", () => this.togglePreset());
    element("unlock").addEventListener("submit", (event) => {
      event.preventDefault();
      const field = element("token", HTMLInputElement);
      admin.setToken(field.value);
      field.value = "";
      field.blur();
      this.#sendLink(this.#wanted);
    });
    addEventListener("hashchange", () => {
      admin.takeFromAddress();
      this.#show();
    });
  }

  /** Switches to a new connection, and gives it the link that the sliders show. */
  attach(client: Client): void {
    this.#client = client;
    this.#granted = { request: {}, answer: {} };
    client.on("judge", () => this.#show());
    client.on("game", () => this.#show());
    if (Object.keys(this.#wanted).length > 0) this.#sendLink(this.#wanted);
    this.#show();
  }

  togglePreset(): void {
    this.#sendLink({ ...this.#wanted, rtt_ms: this.#wanted.rtt_ms === PRESET_MS ? 0 : PRESET_MS });
  }

  #sendLink(request: Link): void {
    const client = this.#client;
    this.#wanted = request;
    this.#enqueue(async () => {
      if (!client || client.closed) return;
      try {
        if (!this.admin.unlocked) throw new Error("This needs the admin token, which the server prints when it starts.");
        const id = await this.admin.playerOf(client.id);
        if (id === undefined || client.closed) return; // whose body may be someone else's by now
        const answer = await this.admin.put<Link>(`players/${encodeURIComponent(id)}/link`, request);
        this.#granted = { request, answer };
      } catch (error) {
        this.#settle(request);
        throw error;
      }
      this.#settle(request);
    });
  }

  /** Moves the sliders to the link that holds, unless a later request is on its way. */
  #settle(request: Link): void {
    if (this.#wanted !== request) return;
    this.#wanted = this.#granted.request;
    for (const { id, read } of LINK_SLIDERS) slider(id).valueAsNumber = read(this.#granted.answer) ?? 0;
  }

  #enqueue(send: () => Promise<void>): void {
    this.#queue = this.#queue
      .then(send)
      .then(() => "", messageOf)
      .then((problem) => {
        setText("admin-problem", problem);
        this.#show();
      });
  }

  #show(): void {
    element("unlock").hidden = this.admin.unlocked;
    element("controls").hidden = !this.admin.unlocked;
    for (const { id, unit } of LINK_SLIDERS) setText(`${id}-value`, slider(id).value + unit);
    const { request, answer } = this.#granted;
    const named = Object.keys(request).length === 0 ? "none" : request.link;
    for (const name of LINK_NAMES) element(`link-${name}`).ariaPressed = String(name === named);
    for (const judge of JUDGES) element(`judge-${judge}`).ariaPressed = String(judge === this.#client?.judge);
    element("preset").ariaPressed = String(answer.rtt_ms === PRESET_MS);
  }
}
