// The outlines of the parts of a grid that lie above a height, by marching squares.

const LEAST_STEP = 1.2;

// `heights` has rows of `side` values. Only the `box` is looked at, and its border must be low, so that outlines close.
// Gives a smooth Path2D in which a point of the grid is at its own column and row.
export function outline(heights, side, box, level) {
  // For each edge of the grid that an outline crosses: where it does, and which edge it crosses next.
  const crossings = new Map();
  for (let y = box.top; y < box.bottom; y++) {
    for (let x = box.left; x < box.right; x++) {
      const place = y * side + x;
      const highCorners = (heights[place] > level) + (heights[place + 1] > level) + (heights[place + side] > level) + (heights[place + side + 1] > level);
      if (highCorners % 4) crossSquare(x, y);
    }
  }
  return pathThrough(crossings);

  // Clockwise around the square, an outline runs from each edge that goes up to the next edge that goes down.
  function crossSquare(x, y) {
    const corners = [[x, y], [x + 1, y], [x + 1, y + 1], [x, y + 1]];
    const crossed = corners.flatMap(([fromX, fromY], k) => {
      const [toX, toY] = corners[(k + 1) % 4];
      const from = heights[fromY * side + fromX], to = heights[toY * side + toX];
      if ((from > level) === (to > level)) return [];
      const share = (level - from) / (to - from);
      // The edge is named by its middle, which both of its squares agree on.
      const edge = (fromY + toY) * 2 * side + fromX + toX;
      return [{ edge, goesUp: to > level, x: fromX + share * (toX - fromX), y: fromY + share * (toY - fromY) }];
    });
    crossed.forEach((crossing, k) => {
      if (crossing.goesUp) crossings.set(crossing.edge, { ...crossing, next: crossed[(k + 1) % crossed.length].edge });
    });
  }
}

function pathThrough(crossings) {
  const path = new Path2D();
  for (const first of crossings.values()) {
    const loop = [];
    for (let point = first; point; point = crossings.get(point.next)) {
      // A point that is very near the last would only cost time in each frame.
      if (!loop.length || Math.hypot(point.x - loop.at(-1).x, point.y - loop.at(-1).y) > LEAST_STEP) loop.push(point);
      crossings.delete(point.edge);
    }
    // Curves from the middle of one side to the middle of the next have no corners.
    const middleAfter = k => [(loop.at(k).x + loop[(k + 1) % loop.length].x) / 2, (loop.at(k).y + loop[(k + 1) % loop.length].y) / 2];
    path.moveTo(...middleAfter(-1));
    loop.forEach((point, k) => path.quadraticCurveTo(point.x, point.y, ...middleAfter(k)));
    path.closePath();
  }
  return path;
}
