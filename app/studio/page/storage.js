// The browser's two stores, which may be full or switched off. An area is "local", or "session" for this tab alone.

export function load(area, key) {
  return attempt(area, (storage) => JSON.parse(storage.getItem(key)));
}

/** Whether it could be stored. */
export function store(area, key, value) {
  return attempt(area, (storage) => storage.setItem(key, JSON.stringify(value))) !== null;
}

export function remove(area, key) {
  attempt(area, (storage) => storage.removeItem(key));
}

export function keysIn(area) {
  return attempt(area, Object.keys) ?? [];
}

/** A tab recalls what it remembered itself, and a new tab the latest. */
export function recall(key) {
  return load("session", key) ?? load("local", key);
}

export function remember(key, value, areas = ["session", "local"]) {
  for (const area of areas) store(area, key, value);
}

function attempt(area, use) {
  try {
    return use(window[`${area}Storage`]);
  } catch {
    return null;
  }
}
