// Turns pointers and keys on an overlay into a workbench's edits.

import { middle } from "./overlay.js";

export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const NUDGE = 0.01; // of the side
const DRAG_FROM = 3; // pixels

export function listenForGestures(bench) {
  const { parts } = bench.overlay;
  parts.addEventListener("pointerdown", (event) => pressed(bench, event));
  parts.addEventListener("keydown", (event) => keyed(bench, event));
}

/** Follow a pointer from its press on a layer. Neither function is called unless it moves. */
function follow(layer, press, onMove, onEnd = () => {}) {
  const held = new AbortController();
  let last = null;
  function moved(event) {
    if (last || Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) >= DRAG_FROM)
      onMove((last = event));
  }
  function released() {
    held.abort();
    if (last) onEnd(last);
  }
  layer.setPointerCapture(press.pointerId);
  layer.addEventListener("pointermove", moved, { signal: held.signal });
  layer.addEventListener("lostpointercapture", released, { signal: held.signal });
}

function boxBetween([x0, y0], [x1, y1]) {
  return [Math.min(x0, x1), Math.min(y0, y1), Math.max(x0, x1), Math.max(y0, y1)];
}

function pressed(bench, event) {
  const { overlay, tools } = bench;
  if (event.button || !overlay.view) return;
  const [point, { name, region, mark }, { number }] = [overlay.pointOf(event), tools.current, event.target.dataset];
  const part = number && visit(bench, Number(number), false);
  if (mark) dragOut(overlay, event, mark);
  else if (region) drag(bench, event, (now) => region(boxBetween(point, now)));
  else if (!part) return;
  else if (name === "move") drag(bench, event, (now) => shifted(part, [now[0] - point[0], now[1] - point[1]]));
  else bench.edit(tools.editFor(part, point, event));
}

function keyed(bench, event) {
  const { overlay, tools } = bench;
  const step = ARROWS[event.key];
  if (step && event.shiftKey) {
    const { canvas, grid } = overlay.view;
    const by = step.map((sign, axis) => sign * (grid?.[axis] ?? NUDGE * canvas[axis]));
    bench.edit(() => shifted(overlay.view.parts[overlay.focused], by));
  } else if (step) {
    const count = overlay.view.parts.length;
    visit(bench, (overlay.focused + step[0] + step[1] + count) % count);
  } else if (event.key === "Enter" || event.key === " ") {
    const [part, { name, region, mark }] = [visit(bench, overlay.focused), tools.current];
    const centre = middle(part);
    if (name === "move") bench.desk.editor.area.focus();
    else if (mark) mark(part.box);
    else if (region) bench.edit(() => region(part.box.map((side, number) => (side + centre[number % 2]) / 2)));
    else bench.edit(tools.editFor(part, centre, event));
  } else {
    return;
  }
  event.preventDefault();
}

function visit(bench, number, takeFocus = true) {
  const part = bench.overlay.view.parts[number];
  bench.overlay.stopAt(number, takeFocus);
  if (part.line) bench.goTo(part.line);
  return part;
}

function shifted({ kind, axis, at, number, box }, by) {
  if (kind === "segment" && by[axis]) return ["move", { axis, at, to: at + by[axis] }];
  if (kind === "inset") return ["inset", { number, box: box.map((side, each) => side + by[each % 2]) }];
}

function dragOut(overlay, press, onEnd) {
  const boxTo = (event) => boxBetween(overlay.pointOf(press), overlay.pointOf(event));
  const ended = (event) => {
    overlay.showDraggedOut(null);
    onEnd(boxTo(event));
  };
  follow(overlay.parts, press, (event) => overlay.showDraggedOut(boxTo(event)), ended);
}

/** Each step starts again from the text as it was, so that a line may pass other grid points without joining them. */
function drag(bench, press, editAt) {
  const [{ overlay }, gesture] = [bench, Symbol()];
  let [text, latest] = [null, null];
  follow(overlay.parts, press, (event) => {
    const edit = editAt(overlay.pointOf(event));
    if (!edit) return;
    latest = edit;
    bench.edit(() => (edit === latest ? [edit[0], { ...edit[1], text: (text ??= bench.desk.text) }] : null), gesture);
  });
}
