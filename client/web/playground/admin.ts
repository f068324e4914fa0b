import { route, takeFromAddress } from "./address.js";

const KEY = "hindsight-token";
const TIMEOUT_MS = 10_000;

async function responseError(response: Response): Promise<Error> {
  return new Error((await response.text()).trim() || `The server answered ${response.status}.`);
}

/** A body that a player is not sent, as it is now. */
export interface WithheldBody {
  body: number;
  kind: number;
  alive: boolean;
  position: [x: number, y: number, z: number];
  yaw: number;
  crouch: number;
  prone: number;
}

/** A room's admin routes on the page's own origin, which is the only place that the token is ever sent. */
export class Admin {
  #token = "";
  #maySendToken = isSecureContext;

  constructor(public room: string) {
    try {
      this.#token = sessionStorage.getItem(KEY) ?? "";
    } catch {
      // Where storage is forbidden, a token lasts until the page is reloaded.
    }
    this.takeFromAddress();
  }

  get unlocked(): boolean {
    return this.#token !== "";
  }

  /** Moves a token from the address's fragment into this tab's storage. */
  takeFromAddress(): void {
    const token = takeFromAddress("token");
    if (token !== null) this.setToken(token);
  }

  setToken(token: string): void {
    this.#token = token.trim();
    try {
      sessionStorage.setItem(KEY, this.#token);
    } catch {
      // As in the constructor.
    }
  }

  async put<Answer = void>(path: string, body: object): Promise<Answer> {
    const response = await this.#request("PUT", path, body);
    return response.json();
  }

  /** Returns the id by which the routes know a body's player. With tickets it is not the body's number. */
  async playerOf(body: number): Promise<string | undefined> {
    const response = await this.#request("GET", "players");
    const { players }: { players: { id: string; body: number }[] } = await response.json();
    return players.find((player) => player.body === body)?.id;
  }

  async withheldFrom(player: string): Promise<WithheldBody[]> {
    const response = await this.#request("GET", `players/${encodeURIComponent(player)}/withheld`);
    const { withheld }: { withheld: WithheldBody[] } = await response.json();
    return withheld;
  }

  problems(): Promise<Response> {
    return this.#request("GET", "../../problems");
  }

  /** Asks without the token whether the server takes one from here, since on plain HTTP the network can read it. */
  async #checkOffered(url: URL): Promise<void> {
    const response = await fetch(url, { mode: "same-origin", signal: AbortSignal.timeout(TIMEOUT_MS) });
    if (response.status !== 401) throw await responseError(response);
    this.#maySendToken = true;
  }

  /** Rejects with the server's words, and forgets a token that the server does not know. */
  async #request(method: string, path: string, body?: object): Promise<Response> {
    const url = route(`admin/rooms/${encodeURIComponent(this.room)}/${path}`);
    if (!this.#maySendToken) await this.#checkOffered(url);
    const response = await fetch(url, {
      method,
      mode: "same-origin",
      headers: { authorization: `Bearer ${this.#token}`, "content-type": "application/json" },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    if (response.status === 401) {
      this.setToken("");
      throw new Error("The server refused that token.");
    }
    if (!response.ok) throw await responseError(response);
    return response;
  }
}
