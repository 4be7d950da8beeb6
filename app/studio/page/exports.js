// Downloads, and the buttons that make them.

import { element, onSingleClick } from "./dom.js";
import { reported } from "./notices.js";
import { ask } from "./server.js";

const KEPT_MS = 60_000;

/** `chosen` gives { id, text, index } for one work, or { id, texts } for several. `report` may ask for a fuller one. */
export function offerExports(root, chosen, report = undefined) {
  const title = (root.querySelector("h2").textContent = root.dataset.title);
  for (const control of root.querySelectorAll("button")) {
    const format = control.value;
    control.ariaLabel = `${title} as ${control.textContent}`;
    onSingleClick(control, async () => {
      const work = await chosen();
      if (!work) return;
      const { id, text, index, texts } = work;
      const usual = () => (texts ? ask("export_all", { texts, format }) : ask("export", { text, index, format }));
      const answer = await ((format === "html" && report?.({ text, index })) || usual());
      if (!reported(answer)) download(answer.blob, `${id || "work"}.${format}`);
    });
  }
}

export function download(blob, name) {
  const href = URL.createObjectURL(new Blob([blob], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}
