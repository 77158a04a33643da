// The Compare view.

import { go, linkTo } from "./address.js";
import { code, count, element, folded, link, listing, table } from "./dom.js";
import { foldedFeatures, withheldFeatures } from "./features.js";
import { limitLabel, limitNames, limitValue } from "./limits.js";
import { noticeBoxes } from "./messages.js";
import { get, getVocabulary, gpuTerms } from "./service.js";

export async function answerCompare(fields) {
  if (!fields.b) return fromOneField(fields);
  const [found, vocabulary] = await Promise.all([get("v1/compare", fields), getVocabulary()]);
  const { a, b } = fields;
  const summary = `From ${a} to ${b}, a kernel loses ${count(found.lost.length, "feature")} and gains ${found.gained.length}.`;
  const content = [
    element("div.verdict", {}, element("p.lead", {}, summary), whatMatters(found, vocabulary)),
    noticeBoxes(found.notices, (change) => linkTo("compare", { ...fields, ...change })),
    withheldFeatures(found.notices, vocabulary),
    table(["What", a, b], [
      ["Target", ...found.targets.map(code)],
      ["Pipeline", ...found.pipelines.map(code)],
      ["Compute capability", ...found.compute_capabilities],
      ...(found.toolkits[0] === found.toolkits[1] ? [] : [["Toolkit", ...found.toolkits]]),
    ]),
    highlights(found, [a, b]),
    limits(found, [a, b], vocabulary),
    foldedFeatures("lost", found.lost, vocabulary),
    foldedFeatures("gained", found.gained, vocabulary),
    caveats(found, [a, b]),
    element(
      "p.onward",
      {},
      link(linkTo("compare", { ...fields, a: b, b: a }), "The other way round"),
      link(linkTo("plan", { gpus: `${a}, ${b}`, ...(fields.toolkit && { toolkit: fields.toolkit }) }), "A build list for both"),
    ),
  ];
  return { summary, content };
}

async function fromOneField(fields) {
  const terms = await gpuTerms(fields.a);
  if (terms.length === 2) {
    return { leadOn: () => go(linkTo("compare", { ...fields, a: terms[0].text, b: terms[1].text }), { replace: true }) };
  }
  const summary = "Name one GPU under From GPU, and one under To GPU.";
  return { summary, content: element("p.note", {}, summary) };
}

function whatMatters(found, vocabulary) {
  const ways = Object.entries(found.highlights);
  const line = (label, test) => {
    const words = ways.filter(([, pair]) => test(...pair)).map(([name]) => name);
    return words.length > 0 && element("p", {}, element("strong", {}, label), ` ${listing(words)}.`);
  };
  const shared = found.limits.smem_per_block_optin?.map((value) => limitValue("smem_per_block_optin", value, vocabulary));
  return [
    line("Lost or slow:", (before, after) => before && !after),
    line("Gained:", (before, after) => !before && after),
    line("By other instructions:", (before, after) => before && after),
    shared && element("p", {}, element("strong", {}, "Shared memory per block:"), ` from ${shared.join(" to ")}.`),
  ];
}

function highlights(found, names) {
  const cell = (feature) => (feature ? code(feature) : element("span.faint", {}, "no"));
  const rows = Object.entries(found.highlights).map(([words, pair]) => [words, ...pair.map(cell)]);
  return rows.length > 0 && table(["At full speed", ...names], rows);
}

function limits(found, names, vocabulary) {
  const own = vocabulary.gpus.find((gpu) => gpu.capability === found.compute_capabilities[0])?.limits ?? {};
  const row = (name, pair) => [limitLabel(name), ...pair.map((value) => limitValue(name, value, vocabulary))];
  const differing = limitNames(found.limits, vocabulary).map((name) => row(name, found.limits[name]));
  const equal = limitNames(own, vocabulary)
    .filter((name) => !(name in found.limits) && !found.unknown_limits.includes(name))
    .map((name) => row(name, [own[name], own[name]]));
  return [
    differing.length > 0 && table(["Limit", ...names], differing),
    equal.length > 0 && folded(`${count(equal.length, "limit")} the same`, table(["Limit", ...names], equal)),
  ];
}

function caveats(found, names) {
  const rows = Object.entries(found.caveats).map(([name, pair]) => [code(name), ...pair.map((note) => note ?? "–")]);
  const title = `${count(rows.length, "feature")} emulated or slow in different ways`;
  return rows.length > 0 && folded(title, table(["Feature", ...names], rows));
}
