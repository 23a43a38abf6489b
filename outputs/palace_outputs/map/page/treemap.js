// Sharing a rectangle out by weight.

/**
 * A squarified treemap (Bruls, Huizing and van Wijk): pairs of an item and its box. The first item gets the top left
 * corner. The boxes come closest to `aspect`, a width divided by a height, when the items come heaviest first.
 */
function tile(items, weightOf, aspect, bounds) {
  const scale = (bounds.w * bounds.h) / sum(items, weightOf);
  const cells = items.map((item) => ({ item, area: weightOf(item) * scale })).filter(({ area }) => area > 0);
  const free = { ...bounds };
  const tiles = [];
  for (let start = 0; start < cells.length; ) {
    const upright = free.w >= free.h * aspect;
    const side = upright ? free.h : free.w;
    const joined = ({ total, least, most }, { area }) => ({
      total: total + area,
      least: Math.min(least, area),
      most: Math.max(most, area),
    });
    const worst = ({ total, least, most }) => {
      const depth = (total / side) ** 2 * (upright ? 1 / aspect : aspect);
      return Math.max(most / depth, depth / least);
    };
    let row = joined({ total: 0, least: Infinity, most: 0 }, cells[start]);
    let end = start + 1;
    while (end < cells.length && worst(joined(row, cells[end])) <= worst(row)) row = joined(row, cells[end++]);
    const depth = row.total / side;
    let along = upright ? free.y : free.x;
    for (const cell of cells.slice(start, end)) {
      const length = cell.area / depth;
      const box = upright
        ? { x: free.x, y: along, w: depth, h: length }
        : { x: along, y: free.y, w: length, h: depth };
      tiles.push([cell.item, box]);
      along += length;
    }
    free[upright ? "x" : "y"] += depth;
    free[upright ? "w" : "h"] -= depth;
    start = end;
  }
  return tiles;
}

const heaviestFirst = (items, weightOf) => [...items].sort((a, b) => weightOf(b) - weightOf(a));

/** Tiles `unzoomed` and stretches the result over `bounds`, so that zooming never rearranges anything. */
function tileZoomed(items, weightOf, aspect, unzoomed, bounds) {
  const [across, down] = [bounds.w / unzoomed.w, bounds.h / unzoomed.h];
  return tile(items, weightOf, aspect, unzoomed).map(([item, box]) => ({
    item,
    unzoomed: box,
    box: {
      x: bounds.x + (box.x - unzoomed.x) * across,
      y: bounds.y + (box.y - unzoomed.y) * down,
      w: box.w * across,
      h: box.h * down,
    },
  }));
}
