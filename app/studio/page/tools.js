// The tools, and what each asks of the server when it is used on a part.

import { element, sentence } from "./dom.js";

const segmentOf = ({ axis, at, start, end }) => ({ axis, at, start, end });
const drawing = (axis) => (cell, point) => ["draw", { axis, at: point[axis], cell: cell.box }];

// A tool works on the kinds of part that it has a function for. With `region` or `mark`, it works on a box that is
// dragged out: the first edits the text all the while, and the second is called at the end.
const TOOLS = [
  { name: "move", label: "Move", tip: "Find a part’s statement, or drag a line or an inset" },
  { name: "vertical", label: "Draw a vertical line", cell: drawing(0) },
  { name: "horizontal", label: "Draw a horizontal line", cell: drawing(1) },
  {
    name: "erase",
    label: "Erase",
    tip: "Erase a segment of line, or an inset",
    segment: (segment) => ["erase", segmentOf(segment)],
    inset: ({ number }) => ["inset", { number }],
  },
  {
    name: "weave",
    label: "Weave",
    tip: "Where two colours cross, put the other line on top",
    crossing: ({ x, y }) => ["weave", { x, y }],
  },
  { name: "inset", label: "Inset", tip: "Drag out a block that lies on top", region: (box) => ["inset", { box }] },
];

function painting(color) {
  return {
    name: color,
    label: sentence(color),
    color,
    cell: ({ box }) => ["recolor", { color, cell: box }],
    segment: (segment, _, { shiftKey }) => ["recolor_line", { ...segmentOf(segment), color, whole: !shiftKey }],
    inset: ({ number }) => ["inset", { number, color }],
  };
}

export class Tools {
  constructor(section, colors, added) {
    this.root = section.querySelector(".toolbox");
    this.root.append(...[...TOOLS, ...added, ...colors.map(painting)].map((tool) => this.#choice(section, tool)));
    this.choose("move");
  }

  choose(name) {
    this.root.querySelector(`[value="${name}"]`).click();
  }

  /** A function that gives the question and its details, or nothing if the tool does not work on such a part. */
  editFor(part, point, event) {
    const { current } = this;
    return () => current[part.kind]?.(part, point, event);
  }

  #choice(section, tool) {
    const name = `${section.dataset.flow}-tool`;
    const input = element("input", { type: "radio", name, value: tool.name, "aria-label": tool.label });
    input.addEventListener("change", () => {
      this.current = tool;
      section.dataset.tool = tool.color ? "color" : tool.cell ? "line" : tool.name;
    });
    const face = element("span", { class: tool.color ? "swatch" : tool.name }, tool.tip && tool.label);
    if (tool.color) face.dataset.color = tool.color;
    return element("label", { title: tool.tip ?? tool.label }, input, face);
  }
}
