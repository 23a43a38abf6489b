"use strict";
// The scripts in this folder are joined into one. Text reaches the page only as text nodes and attributes.

const map = JSON.parse(document.getElementById("map-data").textContent);
const roomNamed = new Map(map.rooms.map((room) => [room.name, room]));
const byId = (id) => document.getElementById(id);
const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);
const largest = (items, value) => items.reduce((most, item) => Math.max(most, value(item)), 1);
const number = (value) => value.toLocaleString("en");
const baseName = (path) => path.slice(path.lastIndexOf("/") + 1);
const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

function cached(compute) {
  const results = new Map();
  return (...values) => {
    const key = JSON.stringify(values);
    if (!results.has(key)) results.set(key, compute(...values));
    return results.get(key);
  };
}

/** Spells out control characters, and those that would reorder the text around them. */
function visible(text) {
  const spell = (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return text.replace(/[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g, spell);
}

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  for (const child of children.flat()) {
    if (child) node.append(typeof child === "string" ? visible(child) : child);
  }
  return node;
}

function button(className, onClick, ...children) {
  const node = element("button", className, ...children);
  node.addEventListener("click", onClick);
  return node;
}

function shape(tag, attributes) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  return node;
}

function rectangle(className, { x, y, w, h }) {
  return shape("rect", { class: className, x, y, width: w, height: h });
}

function place(node, { x, y, w, h }) {
  Object.assign(node.style, { left: `${x}px`, top: `${y}px`, width: `${w}px`, height: `${h}px` });
  return node;
}
