// The Find box. Its results drop down under it, and the keyboard moves through them without leaving the box.

const RESULTS_SHOWN = 100;

const sought = () => state.query.trim().toLowerCase();
const matches = (text) => sought() !== "" && text.toLowerCase().includes(sought());

/** The index of the result that Enter chooses. */
let activeResult = 0;

/** Results whose own name matches come first. Among equals, rooms come before source files, then other files. */
function search() {
  const rank = (name, kind) => {
    const own = baseName(name).toLowerCase();
    const whole = [name.toLowerCase(), own, own.replace(/\.[^.]*$/, "")].includes(sought());
    return 3 * (whole ? 0 : matches(own) ? 1 : 2) + kind;
  };
  const rooms = map.rooms.filter((room) => matches(room.name)).map((room) => ({ room, rank: rank(room.name, 0) }));
  const files = map.rooms.flatMap((room) =>
    room.files
      .filter(({ path }) => matches(path))
      .map(({ path, role }) => ({ room, path, rank: rank(path, role === "source" ? 1 : 2) })),
  );
  return [...rooms, ...files].sort((a, b) => a.rank - b.rank);
}

function drawResults() {
  const results = search();
  const option = ({ room, path }, at) => {
    const node = element("li", "", path ? pathRow(path) : pathRow(room.name, "room"));
    node.id = `result-${at}`;
    node.setAttribute("role", "option");
    node.addEventListener("click", () => (path ? showFile(path, room) : showRoom(room)));
    return node;
  };
  const rest = results.length > RESULTS_SHOWN ? `. Type more to narrow them: ${RESULTS_SHOWN} are listed.` : "";
  byId("found-count").textContent = results.length ? counted(results.length, "result") + rest : "Nothing found";
  byId("results").replaceChildren(...results.slice(0, RESULTS_SHOWN).map(option));
  showResults(sought() !== "");
  activate(0);
}

function showResults(shown) {
  byId("found").hidden = !shown;
  byId("find").setAttribute("aria-expanded", shown);
}

function activate(at) {
  const options = [...byId("results").children];
  activeResult = options.length && (at + options.length) % options.length;
  options.forEach((option, index) => option.setAttribute("aria-selected", index === activeResult));
  byId("find").setAttribute("aria-activedescendant", options[activeResult]?.id ?? "");
  options[activeResult]?.scrollIntoView({ block: "nearest" });
}

function setQuery(query) {
  byId("find").value = query;
  Object.assign(state, { query, room: null, file: null });
  drawResults();
  refresh();
}

function listenForFind() {
  const find = byId("find");
  const actions = {
    ArrowDown: () => activate(activeResult + 1),
    ArrowUp: () => activate(activeResult - 1),
    Enter: () => byId("results").children[activeResult]?.click(),
    Escape: () => setQuery(""),
  };
  find.addEventListener("input", () => setQuery(find.value));
  find.addEventListener("focus", drawResults);
  find.addEventListener("blur", () => showResults(false));
  find.addEventListener("keydown", (event) => {
    if (!actions[event.key] || event.isComposing) return;
    event.preventDefault();
    event.stopPropagation();
    actions[event.key]();
  });
  byId("found").addEventListener("mousedown", (event) => event.preventDefault()); // keeps the focus in the box
}
