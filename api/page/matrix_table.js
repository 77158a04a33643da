// The matrix as a table. It is one tab stop, which the arrow keys move.

import { breakable, byId, element, nodes } from "./dom.js";
import { grouped } from "./features.js";
import { betterSibling } from "./matrix_filter.js";

const PRODUCTS_ON_A_COLUMN = 2;
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const table = byId("matrix");

export function drawTable({ rows, columns, named }, vocabulary) {
  const byName = new Map(rows.map((feature) => [feature.name, feature]));
  const gpus = [...new Set(columns.map((target) => target.gpu))];
  const span = (gpu) => columns.filter((target) => target.gpu === gpu).length;
  const row = (feature) =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, breakable(feature.name), element("small", {}, feature.description)),
      columns.map((target) => cell(feature, target)),
    );
  const group = ([title, names]) =>
    element(
      "tbody",
      {},
      element("tr.group", {}, element("th", { scope: "rowgroup", colSpan: columns.length + 1 }, element("span", {}, title))),
      names.map((name) => row(byName.get(name))),
    );
  const head = element(
    "thead",
    {},
    element("tr", {}, element("th.corner", { scope: "col", rowSpan: 2 }, "Feature"), gpus.map((gpu) => gpuHeading(gpu, span(gpu), named))),
    element("tr", {}, columns.map(targetHeading)),
  );
  table.replaceChildren(...nodes(head, grouped(byName.keys(), vocabulary).map(group)));
  table.querySelector("td button")?.setAttribute("tabindex", 0);
}

function gpuHeading(gpu, colSpan, named) {
  const typed = named.filter((term) => term.gpus[0] === gpu.capability && !/^(sm_?)?[\d.]{2,4}[af]?$/i.test(term.text));
  const products = new Map([...typed.map((term) => term.text), ...gpu.products].map((name) => [name.toLowerCase(), name]));
  const shown = [...products.values()].slice(0, PRODUCTS_ON_A_COLUMN).map((name) => element("small", {}, name));
  return element("th.gpu", { scope: "col", colSpan }, gpu.capability, element("small.generation", {}, gpu.name), shown);
}

const button = (value, ariaLabel, text) => element("button", { tabIndex: -1, value, ariaLabel }, text);

function targetHeading(target) {
  const title = document.querySelector(`[data-suffix="${target.suffix}"]`).textContent;
  return element("th.target", { scope: "col", title }, button(target.name, target.name, [element("span.prefix", {}, "sm_"), target.name.slice(3)]));
}

function cell(feature, target) {
  const ptx = feature.targets[target.name];
  const better = betterSibling(target, feature);
  let [tag, text, spoken] = ["td", "–", "not supported"];
  if (better) [tag, text, spoken] = ["td.elsewhere", `→${better.at(-1)}`, `not supported, but ${better} has it`];
  if (ptx) [tag, text, spoken] = ["td.yes", ptx, `PTX ${ptx}`];
  if (feature.caveats[target.name]) [tag, text, spoken] = ["td.caveat", `${ptx}*`, `PTX ${ptx}, emulated or slow`];
  return element(tag, {}, button(`${target.name}.${feature.name}`, `${feature.name} on ${target.name}: ${spoken}`, text));
}

table.addEventListener("keydown", (event) => {
  if (!(event.key in STEPS) || event.altKey) return;
  event.preventDefault();
  const [down, right] = STEPS[event.key];
  const rows = [...table.querySelectorAll("tr:has(button)")];
  const buttonsOf = (row) => [...(row?.querySelectorAll("button") ?? [])];
  const here = event.target.closest("tr");
  buttonsOf(rows[rows.indexOf(here) + down])[buttonsOf(here).indexOf(event.target) + right]?.focus();
});
table.addEventListener("focusin", (event) => {
  table.querySelector("[tabindex='0']")?.setAttribute("tabindex", -1);
  event.target.tabIndex = 0;
});
