// Fitting a name into a box. A name is wrapped or set smaller, and never cut.

const SMALLEST_TYPE = 10;
const SMALLEST_UNWRAPPED_TYPE = 11;
const LINE_HEIGHT = 1.25;

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = "bold 100px system-ui, sans-serif";
const emsOf = cached((text) => ruler.measureText(visible(text)).width / 96); // a little over: small type is set wider

/** A line may end after punctuation, between the words of camelCase, and inside a very long word. */
const wordsOf = cached((name) =>
  name.split(/(?<=[-_/. ])|(?<=\p{Ll})(?=\p{Lu})/u).flatMap((word) => word.match(/.{1,22}/gsu) ?? []),
);
const wrappable = (name) => wordsOf(name).flatMap((word) => [word, element("wbr")]);

/** How many lines a name takes at a width in ems, or Infinity if one of its words is too long. */
function linesOf(name, width) {
  let [lines, used] = [1, 0];
  for (const word of wordsOf(name).map(emsOf)) {
    if (word > width) return Infinity;
    if (used + word > width) [lines, used] = [lines + 1, 0];
    used += word;
  }
  return lines;
}

/** The size of type, up to `largest`, at which a name fits, on one line if it can. It is 0 if there is none. */
function typeSize(name, { w, h }, largest) {
  const unwrapped = Math.floor(Math.min(largest, w / emsOf(name), h / LINE_HEIGHT));
  if (unwrapped >= SMALLEST_UNWRAPPED_TYPE) return unwrapped;
  for (let size = SMALLEST_UNWRAPPED_TYPE + 1; size >= SMALLEST_TYPE; size--) {
    if (linesOf(name, w / size) * size * LINE_HEIGHT <= h) return size;
  }
  return 0;
}
