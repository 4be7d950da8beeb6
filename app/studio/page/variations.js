// The "more like it" buttons.

import { onSingleClick } from "./dom.js";
import { reported } from "./notices.js";
import { ask } from "./server.js";

/** `chosen` gives { text, index }, and the sketch that varies that work is opened in Generate. */
export function offerVariations(root, studio, chosen) {
  for (const control of root.querySelectorAll("button")) {
    onSingleClick(control, async () => {
      const { text, index } = await chosen();
      const answer = await ask("vary", { text, index, keep: control.value });
      if (!reported(answer)) studio.open("generate", { text: answer.text });
    });
  }
}
