import type { Client, Judge } from "@hindsight/client";
import type { Admin } from "../admin.js";
import { element, messageOf, setText } from "./dom.js";

const PRESET_MS = 200;
const JUDGES: Judge[] = ["server", "shadow", "client"];
const SLIDERS = ["lag", "jitter", "loss"] as const;
const slider = (name: (typeof SLIDERS)[number]): HTMLInputElement => element(name, HTMLInputElement);

/** The controls that need the admin token. The server shapes the link: nothing is delayed or dropped in the page. */
export class AdminPanel {
  #client: Client | null = null;
  #sentLink = { lag: 0, jitter: 0, loss: 0 };
  // Requests go one at a time, so that the last one made is the one that holds.
  #queue = Promise.resolve();

  constructor(readonly admin: Admin) {
    for (const name of SLIDERS) {
      slider(name).addEventListener("input", () => this.#show());
      slider(name).addEventListener("change", () => this.#sendLink());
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
      this.#sendLink();
    });
    addEventListener("hashchange", () => {
      admin.takeFromAddress();
      this.#show();
    });
  }

  /** Switches to a new connection, and gives it the link that the sliders show. */
  attach(client: Client): void {
    this.#client = client;
    this.#sentLink = { lag: 0, jitter: 0, loss: 0 };
    client.on("judge", () => this.#show());
    if (SLIDERS.some((name) => slider(name).valueAsNumber > 0)) this.#sendLink();
    this.#show();
  }

  togglePreset(): void {
    slider("lag").valueAsNumber = slider("lag").valueAsNumber === PRESET_MS ? 0 : PRESET_MS;
    this.#sendLink();
  }

  #sendLink(): void {
    const client = this.#client;
    const link = { lag: slider("lag").valueAsNumber, jitter: slider("jitter").valueAsNumber, loss: slider("loss").valueAsNumber };
    this.#enqueue(async () => {
      if (!client || client.closed) return;
      try {
        if (!this.admin.unlocked) throw new Error("This needs the admin token, which the server prints when it starts.");
        const id = await this.admin.playerOf(client.id);
        if (id === undefined || client.closed) return; // whose body may be someone else's by now
        await this.admin.put(`players/${encodeURIComponent(id)}/link`, {
          rtt_ms: link.lag,
          jitter_ms: link.jitter,
          loss_percent: link.loss,
        });
        this.#sentLink = link;
      } catch (error) {
        for (const name of SLIDERS) slider(name).valueAsNumber = this.#sentLink[name];
        throw error;
      }
    });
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
    for (const name of SLIDERS) setText(`${name}-value`, slider(name).value + (name === "loss" ? "%" : " ms"));
    for (const judge of JUDGES) element(`judge-${judge}`).ariaPressed = String(judge === this.#client?.judge);
    element("preset").ariaPressed = String(this.#sentLink.lag === PRESET_MS);
  }
}
