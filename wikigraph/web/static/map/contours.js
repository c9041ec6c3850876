// The outlines of the parts of a grid that lie above a height, by marching squares.

// `heights` has `side` rows of `side` values. Its border counts as low, so every outline closes.
// Gives a smooth Path2D in which a point of the grid is at its own column and row.
export function outline(heights, side, level) {
  const heightAt = (x, y) => x < 1 || y < 1 || x >= side - 1 || y >= side - 1 ? Math.min(0, heights[y * side + x]) : heights[y * side + x];
  // For each edge of the grid that an outline crosses: where it does, and which edge it crosses next.
  const crossings = new Map();
  for (let y = 0; y < side - 1; y++) {
    for (let x = 0; x < side - 1; x++) {
      const place = y * side + x;
      const highest = Math.max(heights[place], heights[place + 1], heights[place + side], heights[place + side + 1]);
      if (highest <= level) continue;
      const high = (heightAt(x, y) > level) + (heightAt(x + 1, y) > level) + (heightAt(x, y + 1) > level) + (heightAt(x + 1, y + 1) > level);
      if (high % 4) crossSquare(x, y);
    }
  }
  return pathThrough(crossings);

  // Clockwise around the square, an outline runs from each edge that goes up to the next edge that goes down.
  function crossSquare(x, y) {
    const corners = [[x, y], [x + 1, y], [x + 1, y + 1], [x, y + 1]];
    const crossed = corners.flatMap(([fromX, fromY], k) => {
      const [toX, toY] = corners[(k + 1) % 4];
      const from = heightAt(fromX, fromY), to = heightAt(toX, toY);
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
      loop.push(point);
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
