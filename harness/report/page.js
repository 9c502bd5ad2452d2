"use strict";
// What all pages share. Everything from the data enters a page as a text node.
const data = JSON.parse(document.getElementById("data").textContent);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}
const tag = (name, style, ...children) => fill(document.createElement(name), style ? { class: style } : {}, children);
const number = (value) => Math.round(value).toLocaleString("en-US");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const part = (title, ...content) => tag("div", "", tag("h3", "", title), ...content);

function cell(value) {
  return typeof value === "number" ? tag("td", "number", number(value)) : tag("td", "", value);
}

function table(headings, rows) {
  const heading = tag("tr", "", headings.map((text) => tag("th", "", text)));
  return tag("table", "", heading, rows.map((row) => tag("tr", "", row.map(cell))));
}

function facts(pairs) {
  const row = ([name, value]) => tag("tr", "", tag("th", "", name), tag("td", "", value));
  return tag("table", "", pairs.filter(([, value]) => value).map(row));
}
