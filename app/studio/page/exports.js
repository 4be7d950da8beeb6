// Downloads, and the buttons that make them.

import { element } from "./dom.js";
import { reported } from "./notices.js";
import { ask } from "./server.js";

const KEPT_MS = 60_000;

/** `chosen` gives { id, text, index }; with no index, all the works in the text are drawn. */
export function offerExports(root, chosen) {
  const title = (root.querySelector("h2").textContent = root.dataset.title);
  for (const control of root.querySelectorAll("button")) {
    const format = control.value;
    control.ariaLabel = `${title} as ${control.textContent}`;
    control.addEventListener("click", async () => {
      const work = await chosen();
      if (!work) return;
      const { id, text, index } = work;
      const answer = format === "stijl" ? { blob: new Blob([text]) } : await ask("export", { text, format, index });
      if (!reported(answer)) download(answer.blob, `${id || "work"}.${format}`);
    });
  }
}

export function download(blob, name) {
  const href = URL.createObjectURL(new Blob([blob], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}
