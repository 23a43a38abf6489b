// What the reader can do, and the start of the page.

/** With `enter`, focus goes to the panel, so that a keyboard need not pass every other room first. */
function openRoom(room, { enter = false } = {}) {
  const left = state.room;
  Object.assign(state, { room, file: null });
  refresh();
  if (room && enter) {
    centreChoice();
    byId("panel").focus();
  } else if (room) byId("panel").scrollIntoView({ block: "nearest" });
  else if (left) drawn.buttons.get(left.name).focus();
}

/** Opens a file's room, and brings its tile into view. A file that has no tile is shown in the panel alone. */
function showFile(file, room) {
  Object.assign(state, { room, file });
  refresh();
  byId("panel").focus({ preventScroll: true });
  centreChoice();
  (byId("marker") ?? (file ? byId("panel") : drawn.buttons.get(room.name))).scrollIntoView({ block: "nearest" });
}

const showRoom = (room) => showFile(null, room);

function refresh() {
  OVERLAYS.forEach((overlay, at) => {
    byId("overlays").children[at].setAttribute("aria-pressed", overlay === state.overlay);
  });
  drawLegend();
  paintPlan();
  drawPanel();
  writeAddress();
}

function redraw() {
  byId("zoom-reset").textContent = `${Math.round(state.zoom * 100)}%`;
  drawPlan();
  paintPlan();
}

function followAddress() {
  readAddress();
  byId("find").value = state.query;
  redraw();
  refresh();
  centreChoice();
}

/** The arrow keys walk to the nearest room in their direction. */
function walk(event) {
  const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
  const floors = new Map([...drawn.plots].map(([name, plot]) => [name, plot.floor.box]));
  const here = floors.get(event.target.dataset.room);
  if (!step || !here || event.altKey || event.metaKey) return;
  event.preventDefault();
  const [across, width, along, length] = step[0] ? "xwyh" : "yhxw";
  const gap = (box) =>
    step[0] + step[1] > 0 ? box[across] - here[across] - here[width] : here[across] - box[across] - box[width];
  const overlap = (box) =>
    Math.min(box[along] + box[length], here[along] + here[length]) - Math.max(box[along], here[along]);
  const ahead = [...floors].filter(([, box]) => gap(box) > -0.5 && overlap(box) > 0.5);
  ahead.sort(([, a], [, b]) => Math.round(gap(a) - gap(b)) || overlap(b) - overlap(a));
  if (ahead.length) drawn.buttons.get(ahead[0][0]).focus();
}

function drawHeader() {
  byId("totals").textContent = [
    counted(map.rooms.length, "room"),
    counted(sum(map.rooms, (room) => room.files.length), "file"),
    `${counted(sum(map.rooms, (room) => room.sourceLines), "line")} of source`,
    map.commit?.slice(0, 8),
  ]
    .filter(Boolean)
    .join(" · ");
  for (const overlay of OVERLAYS) {
    const choose = () => {
      state.overlay = overlay;
      refresh();
    };
    const total = overlay.total > 0 && element("small", "", number(overlay.total));
    byId("overlays").append(button("", choose, overlay.title, total));
  }
}

function start() {
  drawHeader();
  listenForFind();
  listenForZoom();
  byId("plan").addEventListener("keydown", walk);
  document.addEventListener("keydown", ({ key }) => key === "Escape" && (state.room ? openRoom(null) : setQuery("")));
  window.addEventListener("hashchange", followAddress);
  followAddress();
  // In the next frame, because drawing may itself change the view's height.
  new ResizeObserver(() => requestAnimationFrame(redraw)).observe(byId("view"), { box: "border-box" });
}

start();
