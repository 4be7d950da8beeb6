// Keeps each flow's text in the browser. A tab finds its own draft first, and a new tab finds the latest.

const unkept = new Set();
addEventListener("beforeunload", (event) => unkept.size && event.preventDefault());

export function loadDraft(key) {
  try {
    return JSON.parse(sessionStorage.getItem(key) ?? localStorage.getItem(key));
  } catch {
    return null; // storage is switched off
  }
}

export function keepDraft(key, draft) {
  try {
    for (const storage of [sessionStorage, localStorage]) storage.setItem(key, JSON.stringify(draft));
    unkept.delete(key);
  } catch {
    unkept.add(key); // storage is full or switched off, so the browser is to ask before it leaves
  }
}
