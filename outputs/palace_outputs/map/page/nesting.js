// Which rooms lie inside which, and what each is called on the plan.
//
// The plan is a tree of areas: `{ name, label, room, inner }`. An area without a `room` is a wing, a folder that only
// holds other areas.

const hasSource = map.rooms.some((room) => room.sourceLines);
const housedFiles = (room) => room.files.filter((file) => !hasSource || file.role === "source");
const sizeOf = (room) => (hasSource ? room.sourceLines : sum(room.files, (file) => file.lines));
const housed = map.rooms.filter((room) => !hasSource || room.sourceLines);
const annexed = map.rooms.filter((room) => hasSource && !room.sourceLines);

/** The areas of rooms whose names agree in their first `depth` segments. */
function areasOf(rooms, depth = 0) {
  const groups = new Map();
  for (const room of rooms) {
    const name = room.name.split("/", depth + 1).join("/");
    groups.set(name, [...(groups.get(name) ?? []), room]);
  }
  return [...groups].map(([name, members]) => {
    const room = members.find((member) => member.name === name);
    const others = members.filter((member) => member !== room);
    const inner = areasOf(others, depth + 1);
    return !room && inner.length === 1 ? inner[0] : { name: room ? name : `${name}/`, room, inner };
  });
}

/** A label leaves out the name of the area around it, unless it would then read the same as another label. */
function labelled(areas) {
  const shortened = (area, around) => {
    const prefix = area.room ? `${area.name}/` : area.name;
    const own = [area, area.name.slice(around.length) || area.name];
    return [own, ...area.inner.flatMap((inner) => shortened(inner, prefix))];
  };
  const all = areas.flatMap((area) => shortened(area, ""));
  for (const [area, short] of all) {
    const shared = all.some(([other, its]) => other !== area && (its === short || other.name === short));
    area.label = shared || roomNamed.has(short) ? area.name : short;
  }
  return areas;
}

/** Each area that holds others stands alone, and the remaining rooms share a building that has no name. */
function buildingsOf(areas) {
  const loose = areas.filter((area) => !area.inner.length);
  return [...areas.filter((area) => area.inner.length), ...(loose.length ? [{ inner: loose }] : [])];
}

const buildings = buildingsOf(labelled(areasOf(housed)));
