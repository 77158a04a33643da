// Showing the views that the address asks for, and keeping the address true to the forms.

import { fill, filled, go, linkTo, readAddress } from "./address.js";
import { asking } from "./asking.js";
import { answerCompare } from "./compare.js";
import { byId } from "./dom.js";
import { answerExplain } from "./explain.js";
import { matrix } from "./matrix.js";
import { answerPlan } from "./plan.js";
import { answerRoute } from "./route.js";
import { offerSuggestions } from "./suggestions.js";

const views = new Map([
  ["route", asking(byId("route"), answerRoute)],
  ["compare", asking(byId("compare"), answerCompare)],
  ["plan", asking(byId("plan"), answerPlan)],
  ["explain", asking(byId("explain"), answerExplain)],
  ["features", matrix],
]);
const tabs = [...document.querySelectorAll("nav a")];
const formOf = (name) => byId(name).querySelector("form");
let shown = [];
let inAddress; // the question of this history entry

/** Without `view`, an address may hold a route, the matrix's filters, or both. */
function viewsOf(query) {
  if (views.has(query.get("view"))) return [query.get("view")];
  const isAsked = (name) =>
    [...formOf(name).elements].some((field) => query.has(field.name)) || (name === "features" && query.has("cell"));
  const asked = ["route", "features"].filter(isAsked);
  return asked.length ? asked : ["route"];
}

function question(names) {
  const fields = Object.assign({}, ...names.map((name) => filled(formOf(name))));
  return { href: linkTo(names.length === 1 ? names[0] : null, fields), text: fields.text };
}

function record(names, replace) {
  const { href, text } = question(names);
  go(href, { replace: replace || (href === inAddress.href && text === inAddress.text), state: { text } });
}

function followAddress() {
  const query = readAddress();
  shown = viewsOf(query);
  for (const name of shown) fill(formOf(name), query);
  inAddress = question(shown);
  for (const [name, view] of views) {
    byId(name).hidden = !shown.includes(name);
    if (shown.includes(name)) view.show();
    else view.hide();
  }
  for (const tab of tabs) {
    tab.href = question([tab.dataset.view]).href;
    tab.ariaCurrent = tab.dataset.view === shown[0] ? "page" : null;
    if (tab.ariaCurrent) document.title = `${tab.textContent} · archroute`;
  }
  if (document.activeElement.closest("section[hidden]")) byId(shown[0]).querySelector("h2").focus();
}

for (const name of views.keys()) {
  formOf(name).addEventListener("submit", (event) => {
    event.preventDefault();
    record(shown, name === "features");
  });
}
formOf("features").addEventListener("input", () => {
  // Not `go`, which would trim the space that was just typed.
  inAddress = question(shown);
  history.replaceState(null, "", inAddress.href);
  matrix.showSoon();
});

addEventListener("click", (event) => {
  const anchor = event.target.closest("a[href^='?']");
  if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  if (anchor.dataset.view) return record([anchor.dataset.view]);
  go(anchor.href, { replace: anchor.href === location.href });
  byId(shown[0]).querySelector("h2").focus(); // the link itself is about to go
});
addEventListener("popstate", followAddress);
followAddress();
offerSuggestions();
