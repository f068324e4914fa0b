const KEY = "hindsight-token";

/** A room's admin routes on the page's own origin, which is the only place that the token is ever sent. */
export class Admin {
  #token = "";

  constructor(readonly room: string) {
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
    // URLSearchParams would read a plus as a space.
    const token = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")).get("token");
    if (token === null) return;
    history.replaceState(null, "", location.origin + location.pathname + location.search);
    this.setToken(token);
  }

  setToken(token: string): void {
    this.#token = token.trim();
    try {
      sessionStorage.setItem(KEY, this.#token);
    } catch {
      // As in the constructor.
    }
  }

  /** Rejects with the server's words, and forgets a token that the server does not know. */
  async put(route: string, body: object): Promise<void> {
    const response = await fetch(`${location.origin}/admin/rooms/${encodeURIComponent(this.room)}/${route}`, {
      method: "PUT",
      mode: "same-origin",
      headers: { authorization: `Bearer ${this.#token}`, "content-type": "application/json" },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(10_000),
    });
    if (response.status === 401) {
      this.setToken("");
      throw new Error("The server refused that token.");
    }
    if (!response.ok) throw new Error((await response.text()).trim() || `The server answered ${response.status}.`);
  }
}
