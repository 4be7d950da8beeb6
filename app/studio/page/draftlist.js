// Lists the drafts that a desk is not showing, to be opened or discarded.

import { button, element } from "./dom.js";
import { discardDraft, draftsOf } from "./drafts.js";
import { choose } from "./notices.js";

const WHEN = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", hour: "numeric", minute: "numeric" });

export class DraftList {
  constructor(desk) {
    Object.assign(this, { desk, root: desk.root.querySelector(".drafts") });
    addEventListener("storage", () => this.show());
  }

  show() {
    const { desk, root } = this;
    const drafts = draftsOf(desk.state.flow).filter(({ text }) => text !== desk.text);
    if (root.contains(document.activeElement)) desk.editor.area.focus();
    root.hidden = !drafts.length;
    root.querySelector("summary").textContent = `Unsaved drafts (${drafts.length})`;
    root.querySelector("ul").replaceChildren(...drafts.map((draft) => this.#listed(draft)));
  }

  #listed(draft) {
    const name = nameOf(draft);
    const about = [draft.path.split(/[/\\]/).at(-1), WHEN.format(draft.time)].filter(Boolean).join(", ");
    return element(
      "li",
      {},
      element("p", { title: draft.path }, `${name} `, element("small", {}, about)),
      button({ "aria-label": `Open ${name}` }, () => this.desk.restore(draft), "Open"),
      button({ "aria-label": `Discard ${name}` }, () => this.#discard(draft), "Discard"),
    );
  }

  async #discard(draft) {
    if (await choose(`“${nameOf(draft)}” was never saved.`, { discard: "Discard it" })) discardDraft(draft);
    this.show();
  }
}

/** Its title, its photograph's name, or else its first words. */
function nameOf({ text, photograph }) {
  const title = text.match(/^\s*(?:composition|sketch)\s+"(.+?)"/im)?.[1];
  return (title ?? photograph?.name ?? text).slice(0, 60).replace(/\s+/g, " ").trim();
}
