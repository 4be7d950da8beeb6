// Keeps every unsaved text in the browser, until it is saved or discarded.
//
// A draft is a desk's state. Each revision has a key of its own, so no tab and no other text can write over it.

import { keysIn, load, remove, store } from "./storage.js";

const PREFIX = "stijl 2 draft ";
const FIRST_FORMAT = /^stijl 1 (write|generate|validate) (|.*\.stijl)$/is;

const unkept = new Map(); // drafts that the browser would not store, so it is to ask before it leaves
addEventListener("beforeunload", (event) => unkept.size && event.preventDefault());

export function isUnsaved({ text, origin }) {
  return text !== origin.text;
}

/** The key under which a desk remembers what it last showed. */
export function deskKey({ flow, path }) {
  return `stijl 2 desk ${flow} ${path}`;
}

/** A state as it is stored, without the second text that would halve the room. */
export function packed(state) {
  return isUnsaved(state) ? { ...state, origin: { ...state.origin, text: null } } : state;
}

/** The latest first. */
export function draftsOf(flow) {
  const stored = keysIn("local").flatMap((key) => (key.startsWith(PREFIX) && load("local", key)) || []);
  return [...stored, ...unkept.values()].filter((draft) => draft.flow === flow).sort((a, b) => b.time - a.time);
}

/** `earlier` is a revision that this one stands in for. It stays stored until this one is. */
export function keepDraft(state, earlier = state) {
  unkept.delete(earlier.revision);
  if (!isUnsaved(state) || !state.text.trim()) dropDraft(earlier);
  else if (!store("local", PREFIX + state.revision, packed(state))) unkept.set(state.revision, state);
  else if (earlier.revision !== state.revision) dropDraft(earlier);
}

export function dropDraft({ revision }) {
  unkept.delete(revision);
  remove("local", PREFIX + revision);
}

/** Nor is it to come back as what its desk last showed. */
export function discardDraft(draft) {
  dropDraft(draft);
  if (load("local", deskKey(draft))?.revision === draft.revision) remove("local", deskKey(draft));
}

/** The first format had one text for each flow and file. */
export function upgradeDrafts() {
  for (const area of ["local", "session"]) {
    for (const key of keysIn(area).filter((key) => FIRST_FORMAT.test(key))) {
      const [, flow, path] = key.match(FIRST_FORMAT);
      const { state, saved } = load(area, key);
      delete state.refusal; // it was the whole state, and is now held beside one
      const origin = state.fromFile ? { text: null, ...saved, path } : { text: null };
      const upgraded = { ...state, origin, flow, path, revision: crypto.randomUUID(), time: Date.now() };
      if (!draftsOf(flow).some(({ text }) => text === state.text)) keepDraft(upgraded);
      if (store(area, deskKey(upgraded), packed(upgraded))) remove(area, key);
    }
  }
}
