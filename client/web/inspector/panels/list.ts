import { createElement, element, setText } from "../../playground/hud/dom.js";
import { api, type Listing, type Place, type Row } from "../api.js";
import { coalesced } from "../jobs.js";
import { formatTime } from "./timeline.js";

const FILTERS = ["player", "target", "result"];

/** One page of the shots that the filters pick. It follows the playhead and the open shot. */
export class ShotList {
  readonly #rows = element("rows");
  readonly #load = coalesced(async () => this.#showPage(await this.around(this.#chosenPage ?? this.#place)));
  #listing: Listing = { total: 0, offset: 0, rows: [], until: 0, previous: 0, next: 0 };
  #place: Place = { at: 0 };
  // Set while the user has chosen a page with the buttons.
  #chosenPage: { row: number } | null = null;

  constructor(
    players: string[],
    readonly open: (number: number) => void,
  ) {
    const names = players.toSorted(new Intl.Collator(undefined, { numeric: true }).compare);
    for (const id of ["player", "target"]) element(id).append(...names.map((name) => new Option(name, name)));
    for (const id of FILTERS) element(id).addEventListener("change", () => this.#loadPage(null));
    element("earlier").addEventListener("click", () => this.#loadPage({ row: this.#listing.offset - 1 }));
    element("later").addEventListener("click", () => this.#loadPage({ row: this.#listing.offset + this.#listing.rows.length }));
  }

  /** Fetches the page that has a place, without showing it. */
  around(place: Place | { row: number }): Promise<Listing> {
    return api.shots(Object.fromEntries(FILTERS.map((id) => [id, element(id, HTMLSelectElement).value])), place);
  }

  follow(place: Place): void {
    this.#place = place;
    if (this.#pageHas(place)) this.#markCurrent();
    else this.#loadPage(null);
  }

  #pageHas(place: Place): boolean {
    const { rows, offset, until } = this.#listing;
    if ("shot" in place) return rows.some(({ number }) => number === place.shot);
    const afterStart = offset === 0 || place.at >= (rows[0]?.seconds ?? 0);
    return afterStart && place.at < (until ?? Infinity);
  }

  #loadPage(to: { row: number } | null): void {
    this.#chosenPage = to;
    this.#load();
  }

  #showPage(listing: Listing): void {
    const { total, offset, rows, until } = listing;
    const count = (n: number): string => n.toLocaleString("en");
    this.#listing = listing;
    this.#rows.replaceChildren(...rows.map((row) => this.#createRow(row)));
    this.#rows.scrollTop = 0;
    setText("count", total === 0 ? "No shots" : `${count(offset + 1)}–${count(offset + rows.length)} of ${count(total)}`);
    element("earlier", HTMLButtonElement).disabled = offset === 0;
    element("later", HTMLButtonElement).disabled = until === null;
    this.#markCurrent();
  }

  #createRow({ number, seconds, shooter, finding, kill, sentence }: Row): HTMLElement {
    const doubted = finding === "disputed" || finding === "overclaimed";
    const word = kill && !doubted ? "kill" : finding;
    const link = createElement("a", "", createElement("time", "", formatTime(seconds)), createElement("b", "name", shooter));
    link.append(
      createElement("small", "", `#${number}`),
      createElement("span", `result ${word}`, word),
      createElement("p", "", sentence),
    );
    link.setAttribute("href", `#shot=${number}`);
    link.addEventListener("click", (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      this.open(number);
    });
    return createElement("li", "", link);
  }

  /** Marks the open shot, or else the last one before the playhead. */
  #markCurrent(): void {
    const place = this.#place;
    const { rows, until } = this.#listing;
    const index = rows.findLastIndex((row) =>
      "shot" in place ? row.number === place.shot : row.seconds <= place.at && place.at < (until ?? Infinity),
    );
    const current = "shot" in place ? "true" : "time";
    for (const [i, item] of [...this.#rows.children].entries()) {
      item.ariaCurrent = i === index ? current : null;
    }
    this.#rows.children[index]?.scrollIntoView({ block: "nearest" });
  }
}
