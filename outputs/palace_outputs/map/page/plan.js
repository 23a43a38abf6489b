// Drawing the floor plan, and the annex of rooms that hold no source.

const HUES = [210, 35, 160, 285, 185, 350, 85, 250];
const PIXELS_PER_ROOM = 9000;
const MAX_TILES_IN_ROOM = 400;

const hasSource = map.rooms.some((room) => room.sourceLines);
const housedFiles = (room) => room.files.filter((file) => !hasSource || file.role === "source");
const sizeOf = (room) => sum(housedFiles(room), (file) => file.lines);
const housed = map.rooms.filter((room) => !hasSource || room.sourceLines);
const annexed = map.rooms.filter((room) => hasSource && !room.sourceLines);

/** What is on screen, by the name of its room. */
const drawn = { buttons: new Map(), boxes: new Map(), tiles: [], arrows: null };

function drawPlan() {
  const plan = byId("plan");
  const focused = document.activeElement.dataset.room;
  drawn.buttons.clear();
  drawn.boxes.clear();
  drawn.tiles = [];
  drawAnnex();
  plan.style.minHeight = `${Math.max(360, (housed.length * PIXELS_PER_ROOM) / plan.clientWidth)}px`;
  const { clientWidth: width, clientHeight: height } = plan;
  const floors = shape("svg", { width, height, "aria-hidden": true });
  const lines = shape("svg", { width, height, "aria-hidden": true, class: "lines" });
  plan.replaceChildren(floors, lines);
  layOut(housed, sizeOf, width, height).forEach((wing, order) => {
    const { x, y, w, h } = wing.box;
    if (wing.name) {
      plan.append(place(element("div", "wing", `${wing.name}/`), { x, y: y - WING_TITLE, w, h: WING_TITLE }));
    }
    for (const [room, box] of wing.rooms) {
      drawn.boxes.set(room.name, box);
      const [floor, plate] = [floorOf(room, box), place(nameplate(room, wing, box), box)];
      for (const node of [floor, plate]) node.style.setProperty("--hue", HUES[order % HUES.length]);
      floors.append(floor);
      lines.append(shape("rect", { class: "wall", x: box.x, y: box.y, width: box.w, height: box.h }));
      plan.append(plate);
    }
    lines.append(shape("rect", { class: "wall outer", x, y, width: w, height: h }));
  });
  drawn.arrows = shape("g", {});
  lines.append(doorways(drawn.boxes), drawn.arrows);
  drawn.buttons.get(focused)?.focus();
}

/** A room's floor is tiled with its files. */
function floorOf(room, box) {
  const floor = shape("g", { class: "floor" });
  floor.append(shape("rect", { class: "ground", x: box.x, y: box.y, width: box.w, height: box.h }));
  const tiles = tile(housedFiles(room), (file) => file.lines, box).slice(0, MAX_TILES_IN_ROOM);
  for (const [file, { x, y, w, h }] of tiles) {
    const node = shape("rect", { class: "tile", x, y, width: w, height: h });
    drawn.tiles.push({ node, file, room, box: { x, y, w, h } });
    floor.append(node, ...tileLabel(file, { x, y, w, h }, box));
  }
  return floor;
}

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = "bold 100px system-ui, sans-serif";
const emsOf = (text) => ruler.measureText(text).width / 100;

/** A file is named where there is space, clear of its room's nameplate and of the doors in the walls. */
function tileLabel(file, { x, y, w, h }, room) {
  const name = visible(file.path.split("/").pop());
  const baseline = y + h - 7;
  const end = x + 8 + 9 * emsOf(name);
  const underNameplate = baseline < room.y + (x < room.x + 220 ? 76 : 48);
  if (h < 30 || end > x + w - 4 || end > room.x + room.w - 30 || underNameplate) return [];
  const label = shape("text", { x: x + 8, y: baseline });
  label.textContent = name;
  return [label];
}

function nameplate(room, wing, box) {
  const name = (wing.name && room.name.slice(wing.name.length + 1)) || room.name;
  const title = element("strong", "", name);
  const fitting = Math.floor((box.w - 16) / emsOf(name));
  title.style.fontSize = `${Math.max(9, Math.min(11 + Math.sqrt(box.w * box.h) / 36, 22, fitting))}px`;
  const entry = box.w > 125 && box.h > 84 && room.entryPoints[0];
  return roomButton(
    room,
    "room",
    title,
    box.h > 48 && element("span", "size", counted(sizeOf(room), "line")),
    entry && element("span", "entry", entry.split("/").slice(-2).join("/")),
  );
}

function drawAnnex() {
  const outbuilding = (room) =>
    roomButton(
      room,
      "outbuilding",
      element("strong", "", room.name),
      element("span", "size", counted(room.files.length, "file")),
    );
  const title = annexed.length ? [element("span", "caption", "Tests, docs and the rest")] : [];
  byId("annex").replaceChildren(...title, ...annexed.map(outbuilding));
}

function roomButton(room, className, ...children) {
  const toggle = (event) => select(state.room === room ? null : room, { enter: event.detail === 0 });
  const node = button(className, toggle, ...children, element("span", "badge"));
  node.dataset.room = room.name;
  node.title = visible(room.name);
  for (const type of ["pointerenter", "focus"]) node.addEventListener(type, () => showDoors(room));
  for (const type of ["pointerleave", "blur"]) node.addEventListener(type, () => showDoors(null));
  node.addEventListener("pointermove", (event) => {
    node.title = visible(fileUnder(event)?.path ?? room.name);
  });
  drawn.buttons.set(room.name, node);
  return node;
}

function fileUnder(event) {
  const plan = byId("plan").getBoundingClientRect();
  const [left, top] = [event.clientX - plan.left, event.clientY - plan.top];
  const under = ({ box: { x, y, w, h } }) => left >= x && left < x + w && top >= y && top < y + h;
  return drawn.tiles.find(under)?.file;
}

function showDoors(pointedAt) {
  const room = state.room ?? pointedAt;
  const quiet = !room && (state.overlay.label || state.query);
  drawn.arrows?.replaceChildren(...(quiet ? [] : arrowsFor(room, drawn.boxes)));
}

function paintPlan() {
  const { overlay, query } = state;
  const matches = (text) => text.toLowerCase().includes(query);
  const heat = drawn.tiles.map(({ file, room }) => (query ? +matches(file.path) : overlay.ofFile(file, room)));
  const hottest = largest(heat, (value) => value);
  drawn.tiles.forEach(({ node }, at) => {
    node.style.fillOpacity = heat[at] ? 0.06 + 0.6 * (heat[at] / hottest) ** 0.75 : 0;
  });
  for (const [name, node] of drawn.buttons) {
    const room = roomNamed.get(name);
    const count = overlay.ofRoom(room);
    const badge = count ? overlay.label(count) : "";
    node.querySelector(".badge").textContent = badge;
    node.setAttribute("aria-label", [visible(name), badge].filter(Boolean).join(", "));
    node.setAttribute("aria-pressed", state.room === room);
    node.classList.toggle("marked", count > 0);
    node.classList.toggle("faded", !matches(name) && !room.files.some((file) => matches(file.path)));
  }
  showDoors(null);
}
