// Geometry: which rectangle each area gets.

/** Space shared out evenly, as a share of what goes by lines, so that the smallest room has a nameplate. */
const EVEN_SHARE = 0.55;
const PIXELS_PER_ROOM = 9000;
/** To fit a label, its room is enlarged in steps. Next all rooms are made wider, and last the plan taller. */
const GROWTH = 1.15;
const MAX_ENLARGEMENTS = 12;
const ASPECTS = [1.25, 1.8, 2.6, 3.6];
const HEIGHTS = [1, 1.25, 1.6, 2, 3];
const CORRIDOR = 5;
/** The strip that names an area with others inside it, and the margin that shows that they are inside. */
const TITLE_HEIGHT = 26;
const MARGIN = 5;

function inset({ x, y, w, h }, by, top = by) {
  return { x: x + by, y: y + top, w: Math.max(w - 2 * by, 1), h: Math.max(h - top - by, 1) };
}

/** The size of type for an area's label, or 0 if it doesn't fit. A line under a room's label is kept for its badge. */
function labelSize(area, { w, h }) {
  if (area.inner.length) return typeSize(area.label, { w: w - 16, h: TITLE_HEIGHT }, 16);
  return typeSize(area.label, { w: w - 13, h: h - 27 }, Math.min(11 + Math.sqrt(w * h) / 36, 22));
}

/** The design of this size and aspect in which the fewest labels fail to fit. */
function weigh(width, height, aspect) {
  const least = (EVEN_SHARE * sum(housed, sizeOf)) / housed.length || 1;
  let best = { misfits: Infinity };
  const extra = new Map();
  for (let attempt = 0; attempt < MAX_ENLARGEMENTS && best.misfits; attempt++) {
    const own = new Map(housed.map((room) => [room, sizeOf(room) + (extra.get(room) ?? least)]));
    const weightOf = (area) => (own.get(area.room) ?? 0) + sum(area.inner, weightOf);
    const design = { width, height, aspect, weightOf };
    const misfits = layOut(design, 1).filter(({ area, box }) => area.label && !labelSize(area, box));
    if (misfits.length < best.misfits) best = { ...design, misfits: misfits.length };
    const enlarge = (area) =>
      area.room ? extra.set(area.room, (extra.get(area.room) ?? least) * GROWTH) : area.inner.forEach(enlarge);
    for (const { area } of misfits) enlarge(area);
  }
  return best;
}

/** The design for a view: the plan's size, and the rooms' aspect and weights. A taller plan scrolls. */
const fitted = cached((width, height) => {
  const least = Math.max(height, (housed.length * PIXELS_PER_ROOM) / width);
  let best = { misfits: Infinity };
  for (const factor of HEIGHTS) {
    for (const aspect of ASPECTS) {
      const design = weigh(width, least * factor, aspect);
      if (!design.misfits) return design;
      if (design.misfits < best.misfits) best = design;
    }
  }
  return best;
});

/**
 * A plot for each area, outer ones first: its `box`, its `depth` in the tree and, for a room, the `floor` that its
 * own files lie on.
 */
function layOut({ width, height, aspect, weightOf }, zoom) {
  const share = (areas, unzoomed, box) => tileZoomed(areas, weightOf, aspect, unzoomed, box);
  const plotsOf = (area, unzoomed, box, depth) => {
    if (!area.inner.length) return [{ area, box, depth, floor: { unzoomed, box } }];
    const within = (outer) => (area.label ? inset(outer, MARGIN, TITLE_HEIGHT) : outer);
    const own = area.room ? [{ room: area.room, inner: [] }] : []; // first, so that it lies under the room's name
    const cells = share([...own, ...heaviestFirst(area.inner, weightOf)], within(unzoomed), within(box));
    const inner = cells.slice(own.length).flatMap((cell) => plotsOf(cell.item, cell.unzoomed, cell.box, depth + 1));
    return [{ area, box, depth, floor: area.room && cells[0] }, ...inner];
  };
  const site = (scale) => inset({ x: 0, y: 0, w: width * scale, h: height * scale }, 2 - CORRIDOR);
  return share(heaviestFirst(buildings, weightOf), site(1), site(zoom)).flatMap(({ item, unzoomed, box }) =>
    plotsOf(item, inset(unzoomed, CORRIDOR), inset(box, CORRIDOR), 0),
  );
}
