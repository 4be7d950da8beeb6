// Between a canvas's units and shares of the frame that shows it, square on or in perspective.

export const WHOLE_FRAME = [
  [0, 0],
  [1, 0],
  [1, 1],
  [0, 1],
];

/** `corners` are where the canvas's corners lie in the frame, clockwise from its top left. */
export function projection([width, height], corners) {
  const forward = fromUnitSquare(corners);
  const backward = adjugate(forward);
  return {
    toFrame: ([x, y]) => applied(forward, x / width, y / height),
    toCanvas([across, down]) {
      const [x, y] = applied(backward, across, down);
      return [x * width, y * height];
    },
  };
}

/** Where a pointer is, as shares of a frame's sides. */
export function pointerIn(frame, { clientX, clientY }) {
  const { left, top, width, height } = frame.getBoundingClientRect();
  return [(clientX - left) / width, (clientY - top) / height];
}

/** Points of a frame, as an SVG polygon takes them. */
export function polygonPoints(points) {
  return points.map(([x, y]) => `${100 * x},${100 * y}`).join(" ");
}

function fromUnitSquare([[x0, y0], [x1, y1], [x2, y2], [x3, y3]]) {
  const [skewX, skewY] = [x0 - x1 + x2 - x3, y0 - y1 + y2 - y3];
  const area = (x1 - x2) * (y3 - y2) - (x3 - x2) * (y1 - y2);
  const depthX = (skewX * (y3 - y2) - (x3 - x2) * skewY) / area;
  const depthY = ((x1 - x2) * skewY - skewX * (y1 - y2)) / area;
  return [
    [x1 - x0 + depthX * x1, x3 - x0 + depthY * x3, x0],
    [y1 - y0 + depthX * y1, y3 - y0 + depthY * y3, y0],
    [depthX, depthY, 1],
  ];
}

/** The inverse but for a factor, which a projection does not feel. */
function adjugate([[a, b, c], [d, e, f], [g, h, i]]) {
  return [
    [e * i - f * h, c * h - b * i, b * f - c * e],
    [f * g - d * i, a * i - c * g, c * d - a * f],
    [d * h - e * g, b * g - a * h, a * e - b * d],
  ];
}

function applied(matrix, x, y) {
  const [across, down, depth] = matrix.map(([a, b, c]) => a * x + b * y + c);
  return [across / depth, down / depth];
}
