// What the reader has chosen, and the controls that change it.

const state = { room: null, overlay: OVERLAYS.find(({ key }) => key === "diff") ?? OVERLAYS[0], query: "" };

/** With `enter`, focus goes to the panel, so that a keyboard need not pass every other room first. */
function select(room, { enter = false } = {}) {
  const left = state.room;
  state.room = room;
  refresh();
  if (room && enter) byId("panel").focus();
  else if (room) byId("panel").scrollIntoView({ block: "nearest" });
  else if (left) drawn.buttons.get(left.name).focus();
}

function refresh() {
  document.body.dataset.overlay = state.query ? "search" : state.overlay.key;
  OVERLAYS.forEach((overlay, at) => {
    byId("overlays").children[at].setAttribute("aria-pressed", overlay === state.overlay);
  });
  drawLegend();
  paintPlan();
  drawPanel();
}

function drawLegend() {
  const key = (kind, text) => element("span", `key ${kind}`, text);
  const arrows = state.room
    ? [key("uses", "uses"), key("used-by", "used by")]
    : state.overlay.label
      ? []
      : [key("main", "busiest imports")];
  const text = state.overlay.legend ?? "Rooms grow with their source. Tiles are files. Wider doors carry more imports.";
  byId("legend").replaceChildren(element("span", "", text), ...arrows);
}

/** The arrow keys walk to the nearest room in their direction. */
function walk(event) {
  const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
  const here = drawn.boxes.get(event.target.dataset.room);
  if (!step || !here || event.altKey || event.metaKey) return;
  event.preventDefault();
  const [across, width, along, length] = step[0] ? "xwyh" : "yhxw";
  const gap = (box) =>
    step[0] + step[1] > 0 ? box[across] - here[across] - here[width] : here[across] - box[across] - box[width];
  const overlap = (box) =>
    Math.min(box[along] + box[length], here[along] + here[length]) - Math.max(box[along], here[along]);
  const ahead = [...drawn.boxes].filter(([, box]) => gap(box) > -0.5 && overlap(box) > 0.5);
  ahead.sort(([, a], [, b]) => Math.round(gap(a) - gap(b)) || overlap(b) - overlap(a));
  if (ahead.length) drawn.buttons.get(ahead[0][0]).focus();
}

function start() {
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
      state.query = byId("find").value = "";
      refresh();
    };
    const total = overlay.total > 0 && element("small", "", number(overlay.total));
    byId("overlays").append(button("", choose, overlay.title, total));
  }
  byId("find").addEventListener("input", (event) => {
    Object.assign(state, { query: event.target.value.trim().toLowerCase(), room: null });
    refresh();
  });
  byId("plan").addEventListener("keydown", walk);
  document.addEventListener("keydown", (event) => event.key === "Escape" && select(null));
  drawLegend();
  drawPlan();
  refresh();
  // In the next frame, because drawing may itself change the plan's height.
  const redraw = () => requestAnimationFrame(() => (drawPlan(), paintPlan()));
  new ResizeObserver(redraw).observe(byId("plan"));
}

start();
