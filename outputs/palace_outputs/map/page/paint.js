// Showing the reader's choices on the plan. An overlay fills tiles and a search outlines them, so both can be read.

function paintPlan() {
  document.body.dataset.overlay = state.overlay.key;
  paintTiles();
  paintRooms();
  paintArrows(null);
  markFile();
}

function paintTiles() {
  const heat = drawn.tiles.map(({ file, room }) => state.overlay.ofFile(file, room));
  const hottest = largest(heat, (value) => value);
  drawn.matches.replaceChildren();
  drawn.tiles.forEach(({ node, file, box }, at) => {
    if (node) node.style.fillOpacity = heat[at] ? 0.06 + 0.6 * (heat[at] / hottest) ** 0.75 : 0;
    if (matches(file.path)) drawn.matches.append(rectangle("match", inset(box, 2)));
  });
}

function paintRooms() {
  const { overlay } = state;
  for (const [name, node] of drawn.buttons) {
    const room = roomNamed.get(name);
    const count = overlay.ofRoom(room);
    const badge = count ? overlay.label(count) : "";
    node.querySelector(".badge").textContent = badge;
    node.setAttribute("aria-label", [visible(name), badge].filter(Boolean).join(", "));
    node.setAttribute("aria-pressed", state.room === room);
    node.classList.toggle("marked", count > 0);
    const matched = matches(name) || room.files.some((file) => matches(file.path));
    node.classList.toggle("matched", matched);
    // Nothing fades while a room is open, because its arrows lead to rooms that need not match.
    const faded = Boolean(sought()) && !matched && !state.room;
    for (const part of [node, drawn.floors.get(name)]) part?.classList.toggle("faded", faded);
  }
}

const showsBusiestImports = () => !state.overlay.label && !sought();

function paintArrows(pointedAt) {
  const room = state.room ?? pointedAt;
  drawn.arrows?.replaceChildren(...(room || showsBusiestImports() ? arrowsFor(room, drawn.plots) : []));
}

/** Outlines the chosen file's tile, and names it there. */
function markFile() {
  for (const id of ["marker", "pin"]) byId(id)?.remove();
  const box = drawn.tiles.find(({ file }) => file.path === state.file)?.box;
  if (!box) return;
  const plan = byId("plan");
  const marker = Object.assign(place(element("div"), box), { id: "marker" });
  const pin = Object.assign(element("code", "", baseName(state.file)), { id: "pin" });
  plan.append(marker, pin);
  const below = box.y + box.h + 4;
  const top = below + pin.offsetHeight < plan.clientHeight ? below : Math.max(box.y - 4 - pin.offsetHeight, 0);
  const left = Math.max(Math.min(box.x - 3, plan.clientWidth - pin.offsetWidth - 1), 0);
  Object.assign(pin.style, { left: `${left}px`, top: `${top}px` });
}

function drawLegend() {
  const key = (kind, text) => element("span", `key ${kind}`, text);
  const text = state.overlay.legend ?? "Rooms grow with their source. Tiles are files. Wider doors carry more imports.";
  const keys = [
    sought() && key("matches", `matches “${state.query.trim()}”`),
    state.room && key("uses", "uses"),
    state.room && key("used-by", "used by"),
    !state.room && showsBusiestImports() && key("main", "busiest imports"),
  ];
  byId("legend").replaceChildren(element("span", "", text), ...keys.filter(Boolean));
}
