// Generate: a sketch beside a gallery of its works.
//
// For Undo to return to, the desk's state notes what was last `seen` of it: { revision, settings, page, place }.

import { Desk } from "./desk.js";
import { onSingleClick, svgAddress } from "./dom.js";
import { offerExports } from "./exports.js";
import { Facts } from "./facts.js";
import { Favourites } from "./favourites.js";
import { Gallery, PLACES } from "./gallery.js";
import { ask, connection } from "./server.js";
import { recall, remember } from "./storage.js";
import { offerVariations } from "./variations.js";

const TYPING_PAUSE_MS = 100;
const SLOW_MS = 300; // from when a search shows its time, and can be cancelled
const FILTERS = { "": {}, on: { filter: true }, off: { filter: false }, strict: { filter: true, min_score: 0.9 } };
const FREE_HAND = `# The style has a free hand here. To guide it,
# take the # off a line, or open an example.
sketch {
  style classic
  # canvas 560 x 600 mm
  # red from left to 40%, top to 35%
  # require count(blue) == 1
}
`;

export class Generate {
  #page = 0; // the one that is shown, or is being searched for
  #search = null;
  #pause;
  #origin;
  #hung = []; // the works in the gallery
  #isOfFavourites = false;
  #isLastPage = false;

  constructor(section, studio) {
    this.section = section;
    const placeholder = "Type a sketch, or start from an example. With none, the style has a free hand.";
    this.desk = new Desk(section, { file: studio.file, label: "Sketch text", placeholder, text: FREE_HAND });
    this.#origin = this.desk.state.origin;
    this.desk.addEventListener("change", () => this.#followSketch());
    this.gallery = new Gallery(this.#find(".gallery"), (place) => this.#showPicked(place));
    this.facts = new Facts(this.#find(".facts"), studio.colors);
    this.favourites = new Favourites(() => this.#markFavourites());
    this.#offerSettings(studio.styles);
    this.#offerControls(studio);
    this.#markFavourites();
    this.desk.sliders.show();
    connection.addEventListener("back", () => section.dataset.state === "offline" && this.#resume());
  }

  enter() {
    if (!this.#search) this.#resume();
  }

  get #settings() {
    return [...new FormData(this.form)];
  }

  #offerSettings(styles) {
    const form = (this.form = this.#find(".settings"));
    form.elements.style.append(...styles.map((name) => new Option(name)));
    this.#setSettings(recall(this.#settingsKey) ?? []);
    form.addEventListener("submit", (event) => event.preventDefault());
    form.addEventListener("input", () => {
      this.#setSettings([]);
      this.#restart(0);
    });
    this.#onClick(".shuffle", () => {
      this.#setSettings([["seed", Math.floor(Math.random() * 1e6)]]);
      this.#restart(0);
    });
  }

  get #settingsKey() {
    return `stijl 1 generate ${this.desk.place.path} settings`;
  }

  #setSettings(settings) {
    const { elements } = this.form;
    for (const [name, value] of settings) elements[name].value = value;
    if (elements.style.selectedIndex < 0) elements.style.selectedIndex = 0;
    remember(this.#settingsKey, this.#settings);
  }

  #offerControls(studio) {
    const texts = (works) => works.map(({ text }) => text);
    this.#onClick(".cancel", () => this.#search.abort());
    this.#onClick(".again", () => this.#show(this.#page));
    this.#onClick(".previous", () => this.#turnTo(this.#page - 1));
    this.#onClick(".next", () => this.#turnTo(this.#page + 1));
    this.#onClick(".star", () => this.favourites.toggle(this.picked));
    this.#onClick(".starred", () => (this.#isOfFavourites ? this.#resume() : this.#showFavourites(0)));
    onSingleClick(this.#find(".edit"), () => studio.open("write", { text: this.picked.text }));
    offerVariations(this.#find(".vary"), studio, () => this.picked);
    offerExports(this.#find(".export"), () => ({ ...this.picked, index: 0 }));
    offerExports(this.#find(".export-all"), () => ({ id: "gallery", texts: texts(this.#hung) }));
    offerExports(this.#find(".export-favourites"), () => ({ id: "favourites", texts: texts(this.favourites.works) }));
  }

  /** A sketch that comes back in another's place brings back the settings that it was seen with. */
  #followSketch() {
    const { origin, revision, seen } = this.desk.state;
    if (origin !== this.#origin && seen?.revision === revision) this.#setSettings(seen.settings);
    this.#origin = origin;
    this.desk.sliders.show();
    this.#restart(TYPING_PAUSE_MS);
  }

  #restart(delay) {
    this.#begin();
    this.#page = 0;
    this.#pause = setTimeout(() => this.#resume(), delay);
  }

  #resume() {
    const { revision, seen } = this.desk.state;
    const wasSeen = seen?.revision === revision && `${seen.settings}` === `${this.#settings}`;
    return wasSeen ? this.#show(seen.page, seen.place) : this.#show(0);
  }

  #turnTo(page) {
    if (this.#isOfFavourites) this.#showFavourites(page);
    else if (page >= 0) this.#show(page);
  }

  /** Call off the search that is under way. What it left on the page is out of date. */
  #begin() {
    clearTimeout(this.#pause);
    this.#search?.abort();
    this.#isOfFavourites = this.#isLastPage = false;
    this.desk.showProblems([]);
    this.#showState("stale", "");
    return (this.#search = new AbortController());
  }

  async #show(page, place = 0) {
    const { style, seed, filter } = Object.fromEntries(this.#settings);
    const search = this.#begin();
    this.#page = page;
    if (!this.form.checkValidity()) return this.#showState("broken", "The seed is a whole number from 0.");
    const began = performance.now();
    const seconds = () => ((performance.now() - began) / 1000).toFixed(0);
    const clock = setInterval(() => this.#showState("searching", `Searching, ${seconds()} s`), SLOW_MS);
    const details = { text: this.desk.text, style, seed: Number(seed), page, ...FILTERS[filter] };
    const answer = await ask("gallery", details, search.signal);
    clearInterval(clock);
    if (search !== this.#search) return;
    if (answer.offline) return this.#showState("offline", "Waiting for the studio");
    if (answer.cancelled) return this.#showState("cancelled", "Cancelled");
    this.desk.showProblems(answer.problems);
    if (answer.isRanked && page && !answer.works.length) return this.#show(page - 1);
    if (!answer.works?.length) return this.#showState("broken", "No works from this sketch");
    const { works, isRanked, filtered } = answer;
    const [noun, first] = isRanked ? ["Completion", answer.first + 1] : ["Work", answer.first]; // as in their ids
    const range = `${noun}s ${first} to ${first + works.length - 1}`;
    this.#isLastPage = works.length < PLACES;
    this.#showState("shown", `${range}, style ${answer.style}, ${filtered ? "filtered" : "unfiltered"}`);
    this.#hang(works, (at) => `${noun} ${first + at}`, place);
  }

  #showFavourites(page) {
    const { works } = this.favourites;
    if (page < 0 || page * PLACES >= works.length) return;
    const shown = works.slice(page * PLACES, (page + 1) * PLACES);
    this.#begin();
    [this.#page, this.#isOfFavourites, this.#isLastPage] = [page, true, shown.at(-1) === works.at(-1)];
    this.#showState("shown", `Showing ${shown.length} of ${works.length} favourites`);
    this.#hang(shown, (at) => `Favourite ${shown[at].id}`, 0);
  }

  #hang(works, labelOf, place) {
    this.#hung = works;
    this.gallery.hang(works, labelOf, Math.min(place, works.length - 1));
  }

  #showPicked(place) {
    const [work, { state }] = [(this.picked = this.#hung[place]), this.desk];
    const seen = { revision: state.revision, settings: this.#settings, page: this.#page, place };
    if (!this.#isOfFavourites) state.seen = seen;
    Object.assign(this.#find(".picked .picture"), { src: svgAddress(work.svg), alt: work.id, title: work.id });
    this.#find(".picked").hidden = false;
    this.#markFavourites();
    this.facts.show({ text: work.text });
  }

  #markFavourites() {
    const { works } = this.favourites;
    const isFavourite = (work) => works.some(({ text }) => text === work?.text);
    this.gallery.flag("favourite", this.#hung.map(isFavourite));
    this.#find(".star").ariaPressed = isFavourite(this.picked);
    this.#find(".starred").textContent = `Favourites (${works.length})`;
    this.#find(".starred").hidden = !works.length && !this.#isOfFavourites;
    this.#find(".export-favourites").hidden = !works.length;
  }

  /** Only a gallery that is "shown" is of this sketch and these settings, so only that one can be used. */
  #showState(state, words) {
    const [cancel, again] = [this.#find(".cancel"), this.#find(".again")];
    const cancelHadFocus = document.activeElement === cancel;
    this.section.dataset.state = state;
    this.#find(".progress").textContent = words;
    this.#find(".picked").disabled = this.#find(".gallery").inert = state !== "shown";
    this.#find(".starred").ariaPressed = this.#isOfFavourites;
    this.#find(".previous").ariaDisabled = !this.#page || state === "offline";
    this.#find(".next").ariaDisabled = this.#isLastPage || ["offline", "broken", "cancelled"].includes(state);
    [cancel.hidden, again.hidden] = [state !== "searching", state !== "cancelled"];
    if (cancelHadFocus) again.focus();
  }

  #find(selector) {
    return this.section.querySelector(selector);
  }

  #onClick(selector, action) {
    const control = this.#find(selector);
    control.addEventListener("click", () => control.ariaDisabled !== "true" && action());
  }
}
