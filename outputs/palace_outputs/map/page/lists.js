// The lists and rows that the panel is made of.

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
    const open = () => openRoom(roomNamed.get(name), { enter: true });
    const node = button(`row bar ${kind}`, open, element("span", "", name), element("small", "", label(count)));
    node.style.setProperty("--share", `${(100 * count) / most}%`);
    return node;
  };
  const ranked = entries.filter(([, count]) => count).sort((a, b) => b[1] - a[1]);
  return section(title, ranked, row, shown);
}

function pathRow(path, remark) {
  const cut = path.lastIndexOf("/") + 1;
  const [folder, own] = [element("span", "folder", path.slice(0, cut)), element("span", "own-name", path.slice(cut))];
  const name = element("code", "", folder, own);
  return element("div", "row", name, remark && element("small", "", remark));
}

/** A row that shows a file in its room. */
function fileButton(path, room, content) {
  const node = button("file", () => showFile(path, room), content);
  if (path === state.file) node.setAttribute("aria-current", true);
  return node;
}

function routeRow(route) {
  const handler = [route.symbol, `${baseName(route.path)}:${route.line}`].filter(Boolean).join(" · ");
  const request = element("code", "", element("strong", "", route.method), ` ${route.route}`);
  return element("div", "route", request, element("small", "", handler));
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
