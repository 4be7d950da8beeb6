// A slider for each `let`. It rewrites the last number in the constant's formula, or adds one if there is none.

import { element } from "./dom.js";

const LET = /^((?:[^#"]*\{)?\s*let\s+([\p{L}\p{N}_]+)\s*=\s*)([^#}]*[^#}\s])/iu;
const LAST_NUMBER = /^(.*(?<![\p{L}\p{N}_.]))(\d*\.?\d+)((?![\d.]|e[-+]?\d).*)$/iu;
const MOST = 24;

export class Sliders {
  #ranges = new Map(); // by name; a range holds while its value stays within it
  #gesture;

  constructor(desk) {
    Object.assign(this, { desk, root: desk.root.querySelector(".sliders") });
    this.root.addEventListener("input", ({ target }) => this.#slid(target));
    this.root.addEventListener("change", () => (this.#gesture = undefined));
  }

  /** Of the lines from `first` up to `last`, counted from 1. The rows are reused, so one that is held stays held. */
  show(first = 1, last = Infinity) {
    const lines = this.desk.text.split("\n").slice(first - 1, last - 1);
    const constants = lines.flatMap((text, number) => constantIn(text, first + number) ?? []).slice(0, MOST);
    for (const row of [...this.root.children].slice(constants.length)) row.remove();
    constants.forEach((constant, number) => this.#fill(this.root.children[number] ?? this.#added(), constant));
    this.root.hidden = !constants.length;
  }

  #added() {
    const row = element("div", {}, element("code"), element("input", { type: "range" }), element("span"));
    return this.root.appendChild(row);
  }

  #fill({ children: [label, input, output] }, constant) {
    const { line, name, formula, value } = constant;
    const isOurs = input.dataset.line === `${line}` && input.valueAsNumber === value;
    const key = `${name} ${constant.before}`;
    if (!isOurs || !this.#ranges.has(key)) this.#ranges.set(key, rangeFor(constant));
    Object.assign(input, this.#ranges.get(key), { value, ariaLabel: name, ariaValueText: formula });
    [input.dataset.line, label.textContent, output.textContent] = [line, name, formula];
  }

  #slid(input) {
    const [lines, line] = [this.desk.text.split("\n"), Number(input.dataset.line)];
    const constant = constantIn(lines[line - 1] ?? "", line);
    if (!constant) return;
    lines[line - 1] = constant.before + input.value + constant.after;
    const caret = lines.slice(0, line).join("\n").length;
    this.desk.change({ text: lines.join("\n"), caret }, (this.#gesture ??= Symbol()));
  }
}

/** `before` and `after` are the rest of its line, round the number. */
function constantIn(text, line) {
  const [statement, start, name, formula] = text.match(LET) ?? [];
  if (!name) return null;
  const [, head, number, tail] = formula.match(LAST_NUMBER) ?? [, `${formula} + `, "0", ""];
  const around = { before: start + head, after: tail + text.slice(statement.length) };
  return { line, name, formula, number, value: Number(number), ...around };
}

/** Up to about twice the value, in steps as fine as it is written. A divisor stays above 0. */
function rangeFor({ number, value, before, after }) {
  const step = Number((10 ** -(number.split(".")[1]?.length ?? 0)).toPrecision(1));
  const max = /^\s*%/.test(after) && value <= 100 ? 100 : Math.max(2 * value || 100, 10 * step);
  return { step, min: /\/\s*$/.test(before) ? step : 0, max };
}
