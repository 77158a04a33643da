// The dialog for a cell or a column. It has an address of its own, so Back closes it.

import { go } from "./address.js";
import { advice } from "./advice.js";
import { byId, element, heading, list, listing, nodes } from "./dom.js";
import { allTargets, betterSibling } from "./matrix_filter.js";

const dialog = byId("evidence");
const inAddress = () => new URLSearchParams(location.search).get("cell");

function addressWith(cell) {
  const query = new URLSearchParams(location.search);
  if (cell) query.set("cell", cell);
  else query.delete("cell");
  return `?${query}`;
}

/** `cell` is a target, or a target and a feature, as in sm_100.wgmma. */
export function openEvidence(cell) {
  const replace = dialog.open;
  go(addressWith(cell), { replace, state: replace ? history.state : { overTheMatrix: true } });
}

export const closeEvidence = () => dialog.close();

export function followEvidence(features, vocabulary) {
  const [targetName, featureName] = (inAddress() ?? "").split(".");
  const target = allTargets(vocabulary).find(({ name }) => name === targetName);
  const feature = features.find(({ name }) => name === featureName);
  if (!target) return;
  byId("evidence-title").textContent = feature ? `${feature.name} on ${target.name}` : target.name;
  byId("evidence-body").replaceChildren(...nodes(feature ? ofCell(feature, target) : ofColumn(target)));
  if (dialog.open) dialog.querySelector("button").focus();
  else dialog.showModal();
}

const span = ({ toolkits }) => [...new Set([toolkits[0], toolkits.at(-1)])].join(" to ");
const meaningOf = (suffix) => document.querySelector(`[data-suffix="${suffix}"]`).textContent;

function ofCell(feature, target) {
  const ptx = feature.targets[target.name];
  const caveat = feature.caveats[target.name];
  const better = betterSibling(target, feature);
  const verdict = ptx
    ? `Assembles from PTX ${ptx} on, with ptxas ${feature.toolkits[target.name].replace("-", " to ")}.`
    : `Not supported by any ptxas that knows ${target.name} (${span(target)}).`;
  const pointer = better && [
    element("p", {}, `The GPU has it: build for ${better}. ${meaningOf(better.at(-1))}`),
    element("button", { onclick: () => openEvidence(`${better}.${feature.name}`) }, `See it on ${better}`),
  ];
  return [
    element("p", {}, `${feature.description}.`),
    element("p", {}, element("strong", {}, verdict)),
    pointer && element("div.notice", {}, pointer),
    caveat && element("p.notice", {}, caveat),
    heading("Probe"),
    feature.probes.map((probe) => element("pre", {}, probe)),
    heading("Evidence"),
    list(feature.evidence.map((source) => [`${source.kind}: `, advice(source.detail)])),
  ];
}

function ofColumn(target) {
  const { capability, name, products } = target.gpu;
  return [
    element("p", {}, `For GPU ${capability}${name ? ` (${name})` : ""}, with CUDA ${span(target)}. ${meaningOf(target.suffix)}`),
    heading("Products"),
    element("p", {}, `${listing(products.toSorted()) || "None is known"}.`),
  ];
}

dialog.addEventListener("close", () => {
  if (dialog.open || !inAddress()) return;
  if (history.state?.overTheMatrix) history.back();
  else history.replaceState(null, "", addressWith(null));
});
