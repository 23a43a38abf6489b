// Drawing the floor plan, and the annex of rooms that hold no source. paint.js then colours them.

const HUES = [210, 35, 160, 285, 185, 350, 85, 250];
const MAX_TILES_IN_ROOM = 400;

/** What is on screen. The maps are by the name of the room. */
const drawn = { buttons: new Map(), plots: new Map(), floors: new Map(), tiles: [], arrows: null, matches: null };

function drawPlan() {
  const [view, plan] = [byId("view"), byId("plan")];
  const focused = document.activeElement.dataset.room;
  Object.assign(drawn, { buttons: new Map(), plots: new Map(), floors: new Map(), tiles: [] });
  drawAnnex();
  const design = fitted(Math.max(view.clientWidth, 1), view.offsetHeight - 1);
  const size = { width: design.width * state.zoom, height: design.height * state.zoom };
  Object.assign(plan.style, { width: `${size.width}px`, height: `${size.height}px` });
  const [floors, lines] = [0, 1].map(() => shape("svg", { ...size, "aria-hidden": true }));
  plan.replaceChildren(floors, lines);
  const holders = [];
  for (const plot of layOut(design, state.zoom)) {
    const { area, box, depth } = plot;
    if (area.inner.length) holders.push(area);
    lines.append(rectangle(depth ? "wall" : "wall outer", box));
    if (!area.label) continue;
    const floor = area.room ? floorOf(plot) : rectangle("ground bare", box);
    const plate = place(nameplate(plot), box);
    // An area that holds others has a colour of its own, which it passes on to the rooms directly inside it.
    const hue = HUES[holders.findLastIndex((each) => each === area || each.inner.includes(area)) % HUES.length];
    for (const node of [floor, plate]) node.style.setProperty("--hue", hue);
    floors.append(floor);
    plan.append(plate);
    if (area.room) drawn.plots.set(area.name, plot);
  }
  [drawn.matches, drawn.arrows] = [shape("g", {}), shape("g", {})];
  lines.append(doorways(drawn.plots), drawn.matches, drawn.arrows);
  drawn.buttons.get(focused)?.focus({ preventScroll: true });
}

/** A room's floor is tiled with its files. The smallest of a great many have a place, but are drawn only on zooming. */
function floorOf(plot) {
  const { room } = plot.area;
  const floor = shape("g", { class: plot.area.inner.length ? "floor outer-floor" : "floor" });
  floor.append(rectangle("ground", plot.box));
  const lines = (file) => file.lines;
  const files = heaviestFirst(housedFiles(room), lines);
  const tiles = tileZoomed(files, lines, ASPECTS[0], plot.floor.unzoomed, plot.floor.box);
  tiles.forEach(({ item: file, box }, rank) => {
    const node = rank < MAX_TILES_IN_ROOM * state.zoom ? rectangle("tile", box) : null;
    drawn.tiles.push({ node, file, room, box });
    if (node) floor.append(node, ...tileLabel(file, box, plot.box));
  });
  drawn.floors.set(room.name, floor);
  return floor;
}

/** A file is named where there is space, clear of its room's nameplate and of the doors in the walls. */
function tileLabel(file, { x, y, w, h }, room) {
  const baseline = y + h - 7;
  if (h < 30 || baseline < room.y + (x < room.x + 220 ? 80 : 48)) return [];
  const name = baseName(file.path);
  if (x + 8 + 9 * emsOf(name) > Math.min(x + w - 4, room.x + room.w - 30)) return [];
  const text = shape("text", { x: x + 8, y: baseline });
  text.textContent = visible(name);
  return [text];
}

function nameplate({ area, box }) {
  const { room, inner } = area;
  const name = element("div", "name", element("strong", "", wrappable(area.label)));
  name.style.fontSize = `${labelSize(area, box) || SMALLEST_TYPE}px`;
  if (!room) return element("div", "wing holder", name);
  const routes = box.w > 150 && room.routes.length && counted(room.routes.length, "route");
  const size = element("span", "size", [counted(sizeOf(room), "line"), routes].filter(Boolean).join(" · "));
  const entry = !inner.length && box.w > 125 && room.entryPoints[0]?.split("/").slice(-2).join("/");
  const className = inner.length ? "room holder" : "room";
  return roomButton(room, className, name, size, entry && element("span", "entry", entry));
}

function drawAnnex() {
  const outbuilding = (room) =>
    roomButton(
      room,
      "outbuilding",
      element("div", "name", element("strong", "", room.name)),
      element("span", "size", counted(room.files.length, "file")),
    );
  const title = annexed.length ? [element("span", "caption", "Tests, docs and the rest")] : [];
  byId("annex").replaceChildren(...title, ...annexed.map(outbuilding));
}

function roomButton(room, className, ...children) {
  const toggle = (event) => openRoom(state.room === room ? null : room, { enter: event.detail === 0 });
  const node = button(className, toggle, ...children, element("span", "count", element("span", "badge")));
  node.dataset.room = room.name;
  node.title = visible(room.name);
  for (const type of ["pointerenter", "focus"]) node.addEventListener(type, () => paintArrows(room));
  for (const type of ["pointerleave", "blur"]) node.addEventListener(type, () => paintArrows(null));
  node.addEventListener("pointermove", (event) => {
    node.title = visible([room.name, fileUnder(event, room)?.path].filter(Boolean).join("\n"));
  });
  drawn.buttons.set(room.name, node);
  return node;
}

function fileUnder(event, room) {
  const plan = byId("plan").getBoundingClientRect();
  const [left, top] = [event.clientX - plan.left, event.clientY - plan.top];
  const under = ({ x, y, w, h }) => left >= x && left < x + w && top >= y && top < y + h;
  return drawn.tiles.find((each) => each.room === room && under(each.box))?.file;
}
