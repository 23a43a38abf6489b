// What can be laid over the plan. Each overlay counts something for a room, and for each file in it.
// `section` names the part of a room's panel that the overlay moves to the top.

const isPostmortem = (note) => note.kind === "postmortem";

function notesOverlay(key, title, noun, wanted, legend, empty) {
  return {
    key,
    title,
    legend,
    section: "notes",
    wanted,
    empty: map.memoryAvailable ? empty : "Memory was unavailable when this map was made.",
    label: (count) => counted(count, noun),
    total: new Set(map.rooms.flatMap((room) => room.notes.filter(wanted).map((note) => note.id))).size,
    ofRoom: (room) => room.notes.filter(wanted).length,
    ofFile: (file, room) => room.notes.filter((note) => wanted(note) && note.files.includes(file.path)).length,
  };
}

const rangeInWords = `${map.diffRange?.includes("..") ? "in" : "since"} ${map.diffRange}`;
const changedPaths = new Set(map.rooms.flatMap((room) => room.changes.map((change) => change.path)));
const routeCount = sum(map.rooms, (room) => room.routes.length);

const OVERLAYS = [
  { key: "rooms", title: "Rooms", ofRoom: () => 0, ofFile: () => 0 },
  {
    key: "churn",
    title: "Churn",
    legend: `Stronger colour: changed more often in the last ${counted(map.recentCommits, "commit")}.`,
    empty: "There is no history to count.",
    label: (count) => counted(count, "commit"),
    ofRoom: (room) => room.commits,
    ofFile: (file) => file.commits ?? 0,
  },
  notesOverlay(
    "postmortems",
    "Postmortems",
    "postmortem",
    isPostmortem,
    "Coloured files have been part of a failure.",
    "No postmortem names a file. Record one with palace postmortem add.",
  ),
  notesOverlay(
    "doubt",
    "In doubt",
    "note",
    (note) => note.doubt,
    "Coloured files have changed since a note on them was written.",
    "No note is in doubt.",
  ),
  routeCount > 0 && {
    key: "routes",
    title: "Routes",
    legend: "Coloured files handle HTTP routes.",
    section: "routes",
    label: (count) => counted(count, "route"),
    total: routeCount,
    ofRoom: (room) => room.routes.length,
    ofFile: (file, room) => room.routes.filter((route) => route.path === file.path).length,
  },
  map.diffRange !== null && {
    key: "diff",
    title: "Diff",
    legend: `Coloured files changed ${rangeInWords}.`,
    empty: `Nothing changed ${rangeInWords}.`,
    label: (count) => `${number(count)} changed`,
    section: "changes",
    total: changedPaths.size,
    ofRoom: (room) => room.changes.length,
    ofFile: (file) => Number(changedPaths.has(file.path)),
  },
].filter(Boolean);
