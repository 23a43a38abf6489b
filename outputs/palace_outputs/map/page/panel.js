// The side panel: an overview, or the inside of one room.

const CHANGES_SHOWN = 200;

function inside(room) {
  const { overlay } = state;
  const doors = (from, to) =>
    map.doors.filter((door) => door[from] === room.name).map((door) => [door[to], door.imports]);
  const imports = (count) => counted(count, "import");
  const file = (path, remark) => fileButton(path, room, pathRow(path, remark));
  const facts = [
    room.sourceLines && `${counted(room.sourceLines, "line")} of source`,
    counted(room.files.length, "file"),
    room.commits && counted(room.commits, "recent commit"),
  ];
  const sections = {
    changes: section("Changed", room.changes, (change) => file(change.path, change.status)),
    entryPoints: section("Entry points", room.entryPoints, (path) => file(path)),
    routes: section("Routes", room.routes, (route) => fileButton(route.path, room, routeRow(route))),
    notes: notesOf(room),
    uses: roomBars("Uses", "uses", doors("source", "target"), imports, ARROWS_EACH_WAY),
    usedBy: roomBars("Used by", "used-by", doors("target", "source"), imports, ARROWS_EACH_WAY),
    files: filesOf(room),
  };
  const { [overlay.section]: first, ...others } = sections;
  return [
    button("more back", () => openRoom(null), "← All rooms"),
    element("h2", "", room.name),
    element("p", "facts", facts.filter(Boolean).join(" · ")),
    element("p", "", room.summary),
    section("Chosen file", state.file ? [state.file] : [], (path) => chosenFile(path, room)),
    first,
    ...Object.values(others),
  ];
}

function chosenFile(path, room) {
  const file = room.files.find((each) => each.path === path);
  const facts = [
    file?.role,
    file && counted(file.lines, "line"),
    file?.commits && counted(file.commits, "recent commit"),
    room.changes.find((change) => change.path === path)?.status,
  ];
  return element("div", "chosen", pathRow(path), element("small", "", facts.filter(Boolean).join(" · ")));
}

/** The notes that the overlay counts come first, and none of them is left behind "Show all". */
function notesOf(room) {
  const wanted = room.notes.filter((note) => state.overlay.wanted?.(note));
  return section("Notes", [...new Set([...wanted, ...room.notes])], noteCard, Math.max(wanted.length, 4));
}

function filesOf(room) {
  const churn = state.overlay.key === "churn";
  const weight = (file) => (churn ? (file.commits ?? 0) : file.lines);
  const behindSource = (file) => Number(!churn && file.role !== "source");
  const files = [...room.files].sort((a, b) => behindSource(a) - behindSource(b) || weight(b) - weight(a));
  return section("Files", files, (file) => {
    const size = counted(weight(file), churn ? "commit" : "line");
    return fileButton(file.path, room, pathRow(file.path, file.role === "source" ? size : `${file.role} · ${size}`));
  });
}

function changedFiles() {
  const changes = map.rooms.flatMap((room) => room.changes.map((change) => ({ ...change, room })));
  changes.sort((a, b) => (a.path < b.path ? -1 : 1));
  const row = ({ path, status, room }) => fileButton(path, room, pathRow(path, status));
  return section("Changed files", changes, row, CHANGES_SHOWN);
}

function overview() {
  const { overlay } = state;
  const each = (rooms, count) => rooms.map((room) => [room.name, count(room)]);
  if (overlay.label) {
    const bars = roomBars("By room", "heat", each(map.rooms, overlay.ofRoom), overlay.label, 20);
    const summary = element("p", "", bars ? overlay.legend : overlay.empty);
    return [element("h2", "", overlay.title), summary, overlay.key === "diff" && changedFiles(), bars];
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

function drawPanel() {
  byId("panel").replaceChildren(...(state.room ? inside(state.room) : overview()).filter(Boolean));
  byId("panel").scrollTop = 0;
}
