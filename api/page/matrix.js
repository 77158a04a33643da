// The Features view.

import { filled, linkTo } from "./address.js";
import { byId, count, element, link, listing, nodes } from "./dom.js";
import { closeEvidence, followEvidence, openEvidence } from "./evidence.js";
import { filtered } from "./matrix_filter.js";
import { drawTable } from "./matrix_table.js";
import { errorBox } from "./messages.js";
import { getFeatures, getVocabulary } from "./service.js";

const TYPING_PAUSE_MS = 150;
const form = byId("features").querySelector("form");
const frame = byId("matrix").parentElement;
let drawn = null; // the filters that the table shows
let latest = null;
let typing;

async function show() {
  clearTimeout(typing);
  const fields = filled(form);
  const asked = (latest = { filters: JSON.stringify(fields) });
  if (!new URLSearchParams(location.search).has("cell")) closeEvidence();
  try {
    if (asked.filters !== drawn) wait();
    const [features, vocabulary] = await Promise.all([getFeatures(), getVocabulary()]);
    // Drawing again would lose the focus that a closed dialog gives back.
    const found = asked.filters !== drawn && (await filtered(fields, features, vocabulary));
    if (asked !== latest) return;
    if (found) draw(found, fields, features.length, vocabulary);
    drawn = asked.filters;
    followEvidence(features, vocabulary);
  } catch (error) {
    if (asked !== latest) return;
    frame.hidden = true;
    byId("count").textContent = "";
    byId("matrix-notes").replaceChildren(errorBox(error, element("button", { onclick: show }, "Try again")));
  }
}

function wait() {
  drawn = null;
  frame.ariaBusy = "true";
  byId("count").textContent = "Loading…";
}

function draw(found, fields, total, vocabulary) {
  drawTable(found, vocabulary);
  frame.hidden = !found.rows.length;
  frame.ariaBusy = null;
  byId("count").textContent = tally(found, fields, total);
  byId("matrix-notes").replaceChildren(...nodes(offer(found.named)));
}

function tally({ rows, columns, strays, onlyBest }, fields, total) {
  const quoted = listing(strays.map((word) => `“${word}”`));
  if (rows.length) {
    const shown = `${rows.length} of ${total} features, ${count(columns.length, "target")}`;
    return `${shown}${onlyBest ? ": the best of each GPU" : ""}.${quoted && ` Nothing matches ${quoted}, which is left out.`}`;
  }
  if (quoted) return `Nothing matches ${quoted}. Try a feature, a target or a GPU's name.`;
  if (fields.differ) return "No row that the filters match differs between these targets.";
  return "Nothing matches all of those words. Put commas between them to see each.";
}

function offer(named) {
  const names = [...new Set(named.map((term) => term.text))];
  const [a, b] = names;
  const comparison = link(linkTo("compare", { a, b }), `Compare ${a} with ${b}, limits included`);
  const plan = link(linkTo("plan", { gpus: names.join(", ") }), "Make a build list for them");
  return names.length > 1 && element("p.onward", {}, names.length === 2 && comparison, plan);
}

byId("matrix").addEventListener("click", ({ target }) => target.matches("button") && openEvidence(target.value));

export const matrix = {
  show,
  showSoon() {
    clearTimeout(typing);
    latest = null;
    wait();
    typing = setTimeout(show, TYPING_PAUSE_MS);
  },
  hide() {
    clearTimeout(typing);
    latest = null;
    closeEvidence();
  },
};
