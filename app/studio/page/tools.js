// The tools, and what each asks of the server when it is used on a part.

import { element, sentence } from "./dom.js";

const drawing = (axis) => (cell, point) => ["draw", { axis, at: point[axis], cell: cell.box }];
const painting = (color) => (cell) => ["recolor", { color, cell: cell.box }];
const erasing = ({ axis, at, start, end }) => ["erase", { axis, at, start, end }];

const LINE_TOOLS = [
  { name: "move", label: "Move", tip: "Find a part’s statement, or drag a line" },
  { name: "vertical", label: "Draw a vertical line", cell: drawing(0) },
  { name: "horizontal", label: "Draw a horizontal line", cell: drawing(1) },
  { name: "erase", label: "Erase", tip: "Erase a stretch of line", segment: erasing },
];

export class Tools {
  constructor(section, colors) {
    const paints = colors.map((color) => ({ name: color, label: sentence(color), color, cell: painting(color) }));
    const choices = [...LINE_TOOLS, ...paints].map((tool) => this.#choice(section, tool));
    section.querySelector(".toolbox").append(...choices);
    choices[0].control.click();
  }

  /** The question, its details and what it touches; or nothing if the tool does not work on such a part. */
  editFor(part, point) {
    const edit = this.current[part.kind]?.(part, point);
    return edit && [...edit, { box: part.box, about: this.current.color ? "color" : "line" }];
  }

  #choice(section, tool) {
    const input = element("input", { type: "radio", name: `${section.dataset.flow}-tool`, "aria-label": tool.label });
    input.addEventListener("change", () => {
      this.current = tool;
      section.dataset.tool = tool.cell ? "cell" : tool.name;
    });
    const face = element("span", { class: tool.color ? "swatch" : tool.name }, tool.tip && tool.label);
    if (tool.color) face.dataset.color = tool.color;
    return element("label", { title: tool.tip ?? tool.label }, input, face);
  }
}
