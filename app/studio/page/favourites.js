// The works that the user has starred. The browser keeps each under a key of its own, so tabs share them safely.

import { notify } from "./notices.js";
import { keysIn, load, remove, store } from "./storage.js";

const PREFIX = "stijl 1 favourite ";

export class Favourites {
  works = []; // the earliest first

  constructor(onChange) {
    this.onChange = onChange;
    this.#read();
    addEventListener("storage", ({ key }) => (key === null || key.startsWith(PREFIX)) && this.#changed());
  }

  /** A work is known by its text, since works of different sketches can have one id. */
  toggle(work) {
    const kept = this.works.find(({ text }) => text === work.text);
    const key = kept?.key ?? PREFIX + crypto.randomUUID();
    if (kept) remove("local", key);
    else if (!store("local", key, { ...work, key, time: Date.now() }))
      notify("The browser has no room to keep this favourite. Export it instead.");
    this.#changed();
  }

  #changed() {
    this.#read();
    this.onChange();
  }

  #read() {
    const stored = keysIn("local").flatMap((key) => (key.startsWith(PREFIX) && load("local", key)) || []);
    this.works = stored.sort((one, other) => one.time - other.time);
  }
}
