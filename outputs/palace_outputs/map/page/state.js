// What the reader has chosen. The page's address keeps it, so that a reload or a link gives the same view.

const FIRST_OVERLAY = OVERLAYS.find(({ key }) => key === "diff") ?? OVERLAYS[0];
const MAX_ZOOM = 8;

const state = { overlay: FIRST_OVERLAY, room: null, file: null, query: "", zoom: 1 };

const allowedZoom = (zoom) => Math.min(Math.max(zoom || 1, 1), MAX_ZOOM);

/** Whatever the address names that this map doesn't have is ignored, since it may come from an older map. */
function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const room = roomNamed.get(given.get("room")) ?? null;
  const files = room ? [...room.files, ...room.changes] : [];
  Object.assign(state, {
    overlay: OVERLAYS.find(({ key }) => key === given.get("overlay")) ?? FIRST_OVERLAY,
    room,
    file: files.find(({ path }) => path === given.get("file"))?.path ?? null,
    query: given.get("find") ?? "",
    zoom: allowedZoom(Number(given.get("zoom"))),
  });
}

function writeAddress() {
  const kept = {
    overlay: state.overlay !== FIRST_OVERLAY && state.overlay.key,
    room: state.room?.name,
    file: state.file,
    find: state.query,
    zoom: state.zoom > 1.01 && state.zoom.toFixed(2),
  };
  const address = new URL(location.href);
  address.hash = new URLSearchParams(Object.entries(kept).filter(([, value]) => value));
  if (address.href !== location.href) history.replaceState(null, "", address);
}
