"use strict";
// The pieces that every page is drawn with. Users' text only ever enters the page as a text node.
const DATA = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const count = (number) => `${number}`.replace(/\B(?=(\d{3})+$)/g, ","); // toLocaleString takes milliseconds to start
const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
const percent = (part, whole) => (whole ? `${((100 * part) / whole).toFixed(1)}%` : "");

function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made.addEventListener(name, value);
    else made.setAttribute(name, value);
  }
  made.append(...children.filter((child) => child !== "" && child != null && child !== false));
  return made;
}

// `pieces` are pairs of a stretch of text and its mark, if it has one.
const plainText = (pieces) => pieces.map(([text]) => text).join("");

const marked = (pieces) => pieces.map(([text, kind]) => (kind ? element("mark", { class: kind }, text) : text));

function markedText(label, pieces) {
  const text = element("div", { class: "text", dir: "auto" }, ...marked(pieces));
  return element("div", {}, element("div", { class: "label" }, label), text);
}

// `DATA.quiet` lists the columns that the row shows in another way.
const shortened = (cell) => (cell.length > 90 ? `${cell.slice(0, 90)}…` : cell);

function about(row, ...tags) {
  const cells = DATA.others.map((name, at) => row.others[at] && !DATA.quiet?.includes(at) && `${name}: ${row.others[at]}`);
  const shown = cells.filter(Boolean).map(shortened);
  const parts = [`${DATA.unit} ${row.line}`, ...shown].flatMap((it) => [" · ", element("bdi", {}, it)]);
  return element("div", { class: "about" }, ...tags, ...parts.slice(1));
}

const tag = (text, tone) => element("span", { class: `tag ${tone}` }, text);

function why(row) {
  const flags = row.flags && element("span", { class: "flag" }, ` ${row.flags}`);
  return element("p", { class: "why" }, row.reasons, flags);
}
