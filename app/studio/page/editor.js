// A text area with clear ink, over a highlighted copy of its text. Lines count from 1.

import { highlighted, wordAt } from "./highlighting.js";

const mistakenWords = new Highlight();
CSS.highlights.set("mistake", mistakenWords);

/** The place in `now` at which its difference from `before` ends. */
export function endOfChange(before, now) {
  return now.length - sharedEnds(before, now)[1];
}

/** How many items two sequences share at their start and, of the rest, at their end. */
function sharedEnds(before, now) {
  const shorter = Math.min(before.length, now.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === now[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === now.at(-1 - tail)) tail++;
  return [head, tail];
}

export class Editor {
  #shown = [];
  #ranges = [];

  constructor(root, { label, placeholder, onInput, onCaret }) {
    this.area = root.querySelector("textarea");
    this.lines = root.querySelector(".lines");
    Object.assign(this.area, { ariaLabel: label, placeholder });
    this.area.addEventListener("input", () => {
      this.#paint();
      onInput();
    });
    this.area.addEventListener("keydown", (event) => this.#keepIndent(event));
    document.addEventListener("selectionchange", () => {
      if (document.activeElement !== this.area) return;
      this.#markCurrent();
      onCaret();
    });
  }

  get text() {
    return this.area.value;
  }

  get caret() {
    return this.area.selectionStart;
  }

  get line() {
    return this.text.slice(0, this.caret).split("\n").length;
  }

  show(text, caret = this.caret) {
    this.area.value = text;
    this.area.setSelectionRange(caret, caret);
    this.#paint();
  }

  /** Put the caret at the end of a line, and bring that into view. */
  goTo(line) {
    const caret = this.#shown.slice(0, line).join("\n").length;
    this.area.setSelectionRange(caret, caret);
    this.#markCurrent()?.scrollIntoView({ block: "nearest" });
  }

  mark(problems) {
    for (const line of this.lines.querySelectorAll(".problem")) line.classList.remove("problem");
    for (const range of this.#ranges.splice(0)) mistakenWords.delete(range);
    for (const { lines, column } of problems) {
      for (const line of lines.map((number) => this.lines.children[number - 1]).filter(Boolean)) {
        line.classList.add("problem");
        if (column) this.#ranges.push(wordAt(line, column));
      }
    }
    for (const range of this.#ranges) mistakenWords.add(range);
  }

  /** Only the lines between the first change and the last are made again. */
  #paint() {
    const [before, now] = [this.#shown, this.text.split("\n")];
    const [head, tail] = sharedEnds(before, now);
    for (const line of [...this.lines.children].slice(head, before.length - tail)) line.remove();
    const changed = new DocumentFragment();
    for (const text of now.slice(head, now.length - tail)) changed.append(highlighted(text));
    this.lines.insertBefore(changed, this.lines.children[head] ?? null);
    this.#shown = now;
    this.#markCurrent();
  }

  #markCurrent() {
    this.lines.querySelector(".current")?.classList.remove("current");
    const current = this.lines.children[this.line - 1];
    current?.classList.add("current");
    return current;
  }

  #keepIndent(event) {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    const before = this.text.slice(0, this.caret).split("\n").at(-1);
    const indent = before.match(/^\s*/)[0] + (before.trimEnd().endsWith("{") ? "  " : "");
    document.execCommand("insertText", false, `\n${indent}`); // unlike setRangeText, this scrolls to the caret
  }
}
