// Imports between rooms: a door where two share a wall, and an arrow for the few that matter most.

const ARROWS_AT_REST = 8;
const ARROWS_EACH_WAY = 6;
const busiestDoor = largest(
  map.doors.filter((door) => roomNamed.get(door.source).sourceLines),
  (door) => door.imports,
);
const traffic = (door) => Math.sqrt(Math.min(door.imports / busiestDoor, 1));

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

/** Each opens into the room that is imported more. */
function doorways(plots) {
  const group = shape("g", { class: "doorways" });
  const walls = new Set();
  for (const door of map.doors) {
    const pair = JSON.stringify([door.source, door.target].sort());
    const [from, to] = [plots.get(door.source), plots.get(door.target)];
    if (!from || !to || walls.has(pair)) continue;
    const wall =
      sharedWall(from.box, to.box) ?? sharedWall(from.floor.box, to.box) ?? sharedWall(from.box, to.floor.box);
    if (!wall || wall.to - wall.from < 28) continue;
    walls.add(pair);
    const width = Math.min(8 + 20 * traffic(door), (wall.to - wall.from) / 2);
    // Away from the nameplates, and from the corner that a door in the next wall would also want.
    const spare = wall.to - wall.from - width;
    const hinge = wall.to - (wall.upright ? Math.min(34, spare * 0.4) : 7);
    const point = (across, along) => (wall.upright ? `${across} ${along}` : `${along} ${across}`);
    const [post, latch] = [point(wall.at, hinge), point(wall.at, hinge - width)];
    const tip = point(wall.at + wall.side * width, hinge);
    const sweep = Number(wall.upright === wall.side < 0);
    group.append(
      shape("path", { class: "opening", d: `M${post}L${latch}` }),
      shape("path", { class: "leaf", d: `M${post}L${tip}A${width} ${width} 0 0 ${sweep} ${latch}` }),
    );
  }
  return group;
}

function arrowsFor(room, plots) {
  const doors = map.doors.filter((door) => plots.has(door.source) && plots.has(door.target));
  const floor = (name) => plots.get(name).floor.box;
  const draw = (kind) => (door) => arrow(floor(door.source), floor(door.target), door, kind);
  if (!room) return doors.slice(0, ARROWS_AT_REST).map(draw("main"));
  const busiest = (end) => doors.filter((door) => door[end] === room.name).slice(0, ARROWS_EACH_WAY);
  return [...busiest("target").map(draw("used-by")), ...busiest("source").map(draw("uses"))];
}

function arrow(fromBox, toBox, door, kind) {
  const middle = ({ x, y, w, h }) => ({ x: x + w / 2, y: y + Math.min(h / 2 + 14, h * 0.75) });
  const [from, to] = [middle(fromBox), middle(toBox)];
  // Always bent to the same side, so that the two directions between a pair of rooms stay apart.
  const bend = { x: (from.x + to.x) / 2 + (to.y - from.y) / 6, y: (from.y + to.y) / 2 - (to.x - from.x) / 6 };
  const width = 1 + 4 * traffic(door);
  const angle = Math.atan2(to.y - bend.y, to.x - bend.x);
  const head = 6 + 1.6 * width;
  const back = head + Math.min(toBox.w, toBox.h, 200) / 5; // so that several heads don't pile up
  const end = { x: to.x - back * Math.cos(angle), y: to.y - back * Math.sin(angle) };
  const group = shape("g", { class: `arrow ${kind}` });
  group.append(
    shape("path", { d: `M${from.x} ${from.y}Q${bend.x} ${bend.y} ${end.x} ${end.y}`, "stroke-width": width }),
    shape("circle", { cx: from.x, cy: from.y, r: 1.5 + width / 2 }),
    shape("polygon", {
      points: `${head},0 -1,${head / 2} -1,${-head / 2}`,
      transform: `translate(${end.x} ${end.y}) rotate(${(angle * 180) / Math.PI})`,
    }),
  );
  return group;
}
