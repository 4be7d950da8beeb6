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

function pressed(bench, event) {
  const { overlay, tools } = bench;
  if (event.button || !event.target.dataset.number) return;
  const part = visit(bench, Number(event.target.dataset.number), false);
  const point = overlay.pointOf(event);
  if (tools.current.name === "move" && part.kind === "segment") drag(bench, part, event);
  else bench.edit(() => tools.editFor(part, point));
}

function keyed(bench, event) {
  const { overlay, tools } = bench;
  const focusedPart = () => overlay.view.parts[overlay.focused];
  const step = ARROWS[event.key];
  if (step && event.shiftKey) {
    bench.edit(() => nudge(focusedPart(), step, overlay.view.canvas));
  } else if (step) {
    const count = overlay.view.parts.length;
    visit(bench, (overlay.focused + step[0] + step[1] + count) % count);
  } else if (event.key === "Enter" || event.key === " ") {
    const part = visit(bench, overlay.focused);
    if (tools.current.name === "move") bench.desk.editor.area.focus();
    else bench.edit(() => tools.editFor(part, middle(part.box)));
  } else {
    return;
  }
  event.preventDefault();
}

function visit(bench, number, takeFocus = true) {
  const part = bench.overlay.view.parts[number];
  bench.overlay.stopAt(number, takeFocus);
  bench.goTo(part.line);
  return part;
}

function nudge({ kind, axis, at }, step, canvas) {
  if (kind === "segment" && step[axis]) return ["move", { axis, at, to: at + step[axis] * NUDGE * canvas[axis] }];
}

/** Each step starts again from the text as it was, so that a line may pass other grid points without joining them. */
function drag(bench, { axis, at }, press) {
  const { overlay } = bench;
  const [gesture, grip] = [Symbol(), overlay.pointOf(press)[axis] - at];
  const held = new AbortController();
  let [dragging, text, latest] = [false, null, null];
  function moveTo(to) {
    const step = () => ["move", { text: (text ??= bench.desk.text), axis, at, to }];
    latest = step;
    bench.edit(() => (step === latest ? step() : null), gesture);
  }
  function moved(event) {
    dragging ||= Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) >= DRAG_FROM;
    if (dragging) moveTo(overlay.pointOf(event)[axis] - grip);
  }
  overlay.parts.setPointerCapture(press.pointerId);
  overlay.parts.addEventListener("pointermove", moved, { signal: held.signal });
  overlay.parts.addEventListener("lostpointercapture", () => held.abort(), { signal: held.signal });
}
