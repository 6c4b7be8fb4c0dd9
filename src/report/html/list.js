// The list of cases. Only a part of it is built, around the case that is open.

import { badge } from "./case.js";
import { button, html } from "./element.js";

/** @typedef {import("./case.js").Case} Case */

/** How many cases the list grows by. */
const BATCH = 100;

export class CaseList {
  /** @type {Case[]} */
  #cases = [];
  /** @type {HTMLElement[]} Those that are built, which start at the case `#from`. */
  #entries = [];
  #from = 0;
  #earlier = button("Show earlier cases", () => this.#growUp());
  #body = html("div", "entries");
  #atEnd = new IntersectionObserver((seen) => seen.some(({ isIntersecting }) => isIntersecting) && this.#growDown());
  #hasPlots;
  #choose;
  view = html("div", "list", this.#earlier, this.#body);

  /**
   * @param {(listed: Case) => boolean} hasPlots
   * @param {(listed: Case) => void} choose
   */
  constructor(hasPlots, choose) {
    this.#hasPlots = hasPlots;
    this.#choose = choose;
  }

  /** @param {Case[]} cases Known failures come last. */
  set(cases) {
    this.#cases = cases;
    this.#buildFrom(0);
  }

  /**
   * Marks the case that is open, and scrolls the list to it.
   * @param {Case | undefined} listed
   */
  mark(listed) {
    const hadFocus = this.view.contains(document.activeElement);
    this.#body.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const at = listed ? this.#cases.indexOf(listed) : -1;
    if (at < 0) return;
    if (!this.#entries[at - this.#from]) this.#buildFrom(Math.max(0, at - BATCH / 2));
    const entry = this.#entries[at - this.#from];
    entry.ariaCurrent = "true";
    if (hadFocus) entry.focus({ preventScroll: true });
    // `scrollIntoView` would move the whole page too.
    const room = this.view.getBoundingClientRect();
    const box = entry.getBoundingClientRect();
    if (box.top < room.top) this.view.scrollTop -= room.top - box.top;
    else if (box.bottom > room.bottom) this.view.scrollTop += box.bottom - room.bottom;
  }

  /** @param {number} from */
  #buildFrom(from) {
    this.#from = from;
    this.#entries = [];
    this.#body.replaceChildren();
    this.#earlier.hidden = from === 0;
    this.#growDown();
  }

  #growDown() {
    const start = this.#from + this.#entries.length;
    const { entries, views } = this.#build(start, Math.min(start + BATCH, this.#cases.length));
    this.#entries.push(...entries);
    this.#body.append(...views);
    this.#atEnd.disconnect();
    if (start + BATCH < this.#cases.length) this.#atEnd.observe(entries[BATCH - 1]);
  }

  #growUp() {
    const end = this.#from;
    this.#from = Math.max(0, end - BATCH);
    const { entries, views } = this.#build(this.#from, end);
    const heightBefore = this.view.scrollHeight;
    this.#entries.unshift(...entries);
    this.#body.prepend(...views);
    this.#earlier.hidden = this.#from === 0;
    this.view.scrollTop += this.view.scrollHeight - heightBefore;
  }

  /**
   * @param {number} start
   * @param {number} end
   */
  #build(start, end) {
    const entries = [];
    const views = [];
    for (let at = start; at < end; at++) {
      const listed = this.#cases[at];
      const isFirstKnown = listed.status === "known" && this.#cases[at - 1]?.status !== "known";
      if (isFirstKnown) views.push(html("h3", "", "Known failures"));
      const entry = this.#entryView(listed);
      entries.push(entry);
      views.push(entry);
    }
    return { entries, views };
  }

  /** @param {Case} listed */
  #entryView(listed) {
    const entry = button("", () => this.#choose(listed));
    const tag = this.#hasPlots(listed) && html("span", "tag", "plots");
    entry.append(
      html("div", "", tag, badge(listed.status), html("span", "name", listed.id)),
      html("div", "faint", listed.headline),
    );
    return entry;
  }
}
