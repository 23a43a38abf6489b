// The side panel: an overview, what a search found, or the inside of one room.

const ROWS_SHOWN = 8;

/** A titled list, whose longer part is built only when it is asked for. */
function section(title, items, row, shown = ROWS_SHOWN) {
  if (!items.length) return null;
  const rows = (some) => some.map((item) => element("li", "", row(item)));
  const list = element("ul", "", rows(items.slice(0, shown)));
  const showAll = () => {
    const rest = rows(items.slice(shown));
    for (const node of rest) list.append(node);
    rest[0].tabIndex = -1;
    rest[0].focus();
    more.remove();
  };
  const more = items.length > shown && button("more", showAll, `Show all ${number(items.length)}`);
  const node = element("section", "", element("h3", "", title), list, more);
  node.setAttribute("aria-label", title);
  return node;
}

/** Rooms with a bar each. `entries` are pairs of a name and a count. */
function roomBars(title, kind, entries, label, shown) {
  const most = largest(entries, ([, count]) => count);
  const row = ([name, count]) => {
    const open = () => select(roomNamed.get(name), { enter: true });
    const node = button(`row bar ${kind}`, open, element("span", "", name), element("small", "", label(count)));
    node.style.setProperty("--share", `${(100 * count) / most}%`);
    return node;
  };
  const ranked = entries.filter(([, count]) => count).sort((a, b) => b[1] - a[1]);
  return section(title, ranked, row, shown);
}

function pathRow(path, remark) {
  const cut = path.lastIndexOf("/") + 1;
  const name = element("code", "", element("span", "folder", path.slice(0, cut)), path.slice(cut));
  return element("div", "row", name, remark && element("small", "", remark));
}

function noteCard(note) {
  const state = note.doubt ? `in doubt: its code has ${note.doubt}` : note.status !== "active" && note.status;
  return element(
    "div",
    `note ${note.doubt ? "doubt" : isPostmortem(note) ? "postmortems" : ""}`,
    element("small", "", [note.kind, state].filter(Boolean).join(" · ")),
    element("p", "", note.content),
    element("code", "", [note.files.join(", "), note.symbol].filter(Boolean).join("::")),
  );
}

function inside(room) {
  const doors = (from, to) =>
    map.doors.filter((door) => door[from] === room.name).map((door) => [door[to], door.imports]);
  const imports = (count) => counted(count, "import");
  const churn = state.overlay.key === "churn";
  const weight = (file) => (churn ? (file.commits ?? 0) : file.lines);
  const behindSource = (file) => Number(!churn && file.role !== "source");
  const files = [...room.files].sort((a, b) => behindSource(a) - behindSource(b) || weight(b) - weight(a));
  const fileRow = (file) => {
    const size = counted(weight(file), churn ? "commit" : "line");
    return pathRow(file.path, file.role === "source" ? size : `${file.role} · ${size}`);
  };
  const facts = [
    room.sourceLines && `${counted(room.sourceLines, "line")} of source`,
    counted(room.files.length, "file"),
    room.commits && counted(room.commits, "recent commit"),
  ];
  return [
    button("more back", () => select(null), "← All rooms"),
    element("h2", "", room.name),
    element("p", "facts", facts.filter(Boolean).join(" · ")),
    element("p", "", room.summary),
    section("Changed", room.changes, (change) => pathRow(change.path, change.status)),
    section("Entry points", room.entryPoints, (path) => pathRow(path)),
    section("Notes", room.notes, noteCard, 4),
    roomBars("Uses", "uses", doors("source", "target"), imports, ARROWS_EACH_WAY),
    roomBars("Used by", "used-by", doors("target", "source"), imports, ARROWS_EACH_WAY),
    section("Files", files, fileRow),
  ];
}

function overview() {
  const { overlay } = state;
  const each = (rooms, count) => rooms.map((room) => [room.name, count(room)]);
  if (overlay.label) {
    const bars = roomBars("By room", "heat", each(map.rooms, overlay.ofRoom), overlay.label, 20);
    return [element("h2", "", overlay.title), element("p", "", bars ? overlay.legend : overlay.empty), bars];
  }
  // Without a README, the root's summary is about its own few files, not the project.
  const root = roomNamed.get("root");
  const users = (room) =>
    map.doors.filter((door) => door.target === room.name && roomNamed.get(door.source).sourceLines).length;
  return [
    element("h2", "", "Overview"),
    element("p", "", root?.files.some((file) => /^readme/i.test(file.path)) && root.summary),
    element("p", "facts", map.rooms.length ? "Choose a room to see inside." : "There are no files to draw."),
    roomBars("Largest", "", each(housed, sizeOf), (count) => counted(count, "line")),
    roomBars("Most relied on", "", each(housed, users), (count) => `by ${counted(count, "room")}`),
  ];
}

function found() {
  const matches = (text) => text.toLowerCase().includes(state.query);
  const rooms = map.rooms.filter((room) => matches(room.name));
  const files = map.rooms.flatMap((room) =>
    room.files.filter((file) => matches(file.path)).map((file) => ({ file, room })),
  );
  const opening = (room, content) => button("found", () => select(room, { enter: true }), content);
  return [
    element("h2", "", rooms.length + files.length ? "Found" : "Nothing found"),
    section("Rooms", rooms, (room) => opening(room, element("div", "row", room.name))),
    section("Files", files, ({ file, room }) => opening(room, pathRow(file.path, room.name)), 20),
  ];
}

function drawPanel() {
  const parts = state.room ? inside(state.room) : state.query ? found() : overview();
  byId("panel").replaceChildren(...parts.filter(Boolean));
  byId("panel").scrollTop = 0;
}
