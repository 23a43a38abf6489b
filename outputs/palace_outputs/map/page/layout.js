// Geometry: which rectangle each room gets.

/** Space shared out evenly, as a share of what goes by lines, so that the smallest room has a nameplate. */
const EVEN_SHARE = 0.55;
const WING_TITLE = 22;
const CORRIDOR = 7;

/** A squarified treemap (Bruls, Huizing and van Wijk): pairs of an item and its box, the heaviest first. */
function tile(items, weightOf, bounds) {
  const scale = (bounds.w * bounds.h) / sum(items, weightOf);
  const cells = items.map((item) => ({ item, area: weightOf(item) * scale })).filter(({ area }) => area > 0);
  cells.sort((a, b) => b.area - a.area);
  const free = { ...bounds };
  const tiles = [];
  for (let start = 0; start < cells.length; ) {
    const upright = free.w >= free.h * 1.25; // names are wide, so rooms should be too
    const side = upright ? free.h : free.w;
    const worst = (area, last) => {
      const depth = (area / side) ** 2 * (upright ? 1 / 1.25 : 1.25);
      return Math.max(cells[start].area / depth, depth / cells[last].area);
    };
    let area = cells[start].area;
    let end = start + 1;
    while (end < cells.length && worst(area + cells[end].area, end) <= worst(area, end - 1)) {
      area += cells[end++].area;
    }
    const depth = area / side;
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

/** Rooms under one folder make a wing. The rest share the wing named "". */
function wingsOf(rooms) {
  const group = (nameOf) => {
    const groups = new Map();
    for (const room of rooms) groups.set(nameOf(room), [...(groups.get(nameOf(room)) ?? []), room]);
    return groups;
  };
  const folderOf = (room) => room.name.split("/")[0];
  const folders = group(folderOf);
  const wings = group((room) => (folders.get(folderOf(room)).length > 2 ? folderOf(room) : ""));
  return [...wings].map(([name, members]) => ({ name, members }));
}

function layOut(rooms, sizeOf, width, height) {
  const least = (EVEN_SHARE * sum(rooms, sizeOf)) / rooms.length || 1;
  const weightOf = (room) => sizeOf(room) + least;
  const bounds = { x: -CORRIDOR, y: -CORRIDOR, w: width + 2 * CORRIDOR, h: height + 2 * CORRIDOR };
  const wings = tile(wingsOf(rooms), (wing) => sum(wing.members, weightOf), bounds);
  const titled = wings.some(([wing]) => wing.name);
  return wings.map(([wing, { x, y, w, h }]) => {
    const top = CORRIDOR + (titled ? WING_TITLE : 0);
    const box = { x: x + CORRIDOR, y: y + top, w: w - 2 * CORRIDOR, h: Math.max(h - top - CORRIDOR, 1) };
    return { name: wing.name, box, rooms: tile(wing.members, weightOf, box) };
  });
}

/** The stretch of wall that two boxes have in common, if any, and on which side of it the second lies. */
function sharedWall(a, b) {
  for (const [across, width, along, length] of ["xwyh", "yhxw"]) {
    const before = Math.abs(a[across] + a[width] - b[across]) < 0.5;
    if (!before && Math.abs(b[across] + b[width] - a[across]) >= 0.5) continue;
    const from = Math.max(a[along], b[along]);
    const to = Math.min(a[along] + a[length], b[along] + b[length]);
    const at = before ? b[across] : a[across];
    if (to > from) return { upright: across === "x", at, from, to, side: before ? 1 : -1 };
  }
  return null;
}
