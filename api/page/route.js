// The Route view.

import { go, linkTo } from "./address.js";
import { advice } from "./advice.js";
import { byId, copyRow, definitions, element, folded, heading, link, list, listing } from "./dom.js";
import { foldedFeatures, requiredFeatures } from "./features.js";
import { limitLabel, limitNames, limitValue } from "./limits.js";
import { noticeBoxes } from "./messages.js";
import { get, getVocabulary, gpuTerms } from "./service.js";

export async function answerRoute(fields) {
  const vocabulary = await getVocabulary();
  const require = requiredFeatures(fields.require, vocabulary);
  try {
    const route = await get("v1/route", { ...fields, ...(fields.require && { require }) });
    return {
      summary: `Target ${route.target}${route.degraded ? ", degraded" : ""}, pipeline ${route.pipeline}, PTX ${route.ptx_version}.`,
      content: describe(route, fields, vocabulary),
    };
  } catch (error) {
    const terms = error.code === "invalid_input" ? await gpuTerms(fields.gpu).catch(() => []) : [];
    if (terms.length < 2 || terms.some((term) => !term.gpus.length)) throw error;
    return { leadOn: () => leadOn(terms.map((term) => term.text), fields) };
  }
}

/** Two GPUs are compared. More, or two with required features, get a build list. */
function leadOn(names, { toolkit, require }) {
  const kept = { ...(toolkit && { toolkit }), ...(require && { require }) };
  const href =
    names.length === 2 && !require
      ? linkTo("compare", { a: names[0], b: names[1], ...kept })
      : linkTo("plan", { gpus: names.join(", "), ...kept });
  byId("route").querySelector("form").gpu.value = ""; // or the Route tab would lead there again
  go(href, { replace: true });
}

function describe(route, fields, vocabulary) {
  const gpu = vocabulary.gpus.find((each) => each.capability === route.compute_capability);
  const flags = Object.entries(route.flags).filter(([, words]) => words);
  const limit = (name) => [limitLabel(name), limitValue(name, route.limits[name], vocabulary)];
  return [
    headline(route, gpu, vocabulary),
    noticeBoxes(route.notices, (change) => linkTo("route", { ...fields, ...change })),
    foldedFeatures("lost", route.lost_features, vocabulary),
    heading("Flags"),
    element("div.rows", {}, flags.map(([tool, words]) => copyRow(tool, `the ${tool} flags`, words.join(" ")))),
    heading("Limits"),
    definitions("dl.limits", limitNames(route.limits, vocabulary).map(limit)),
    heading("Details"),
    foldedFeatures(`on ${route.target}`, route.features, vocabulary, route.caveats),
    folded("Why this route", list(route.reasons.map(advice))),
    element(
      "p.onward",
      {},
      link(linkTo("compare", { a: fields.gpu }), "Compare with another GPU"),
      gpu && link(linkTo("features", { targets: gpu.capability }), "See its targets side by side"),
    ),
  ];
}

function headline(route, gpu, vocabulary) {
  const small = (text) => element("small", {}, text);
  const shared = limitValue("smem_per_block_optin", route.limits.smem_per_block_optin, vocabulary);
  const reach = route.runs_on.length ? `GPU ${listing(route.runs_on)}` : "no known GPU";
  return definitions("dl.headline", [
    ["Target", route.target, route.degraded && [" ", element("mark", {}, "degraded")], small(`Runs on ${reach}`)],
    ["Pipeline", route.pipeline, small(vocabulary.pipelines[route.pipeline]?.description)],
    ["PTX", route.ptx_version, small(`CUDA ${route.toolkit}, ${route.output} output`)],
    ["Shared memory", shared, small("per block, with opt-in")],
    ["Tensor memory", route.tensor_memory ? "yes" : "no", small("on this target")],
    ["Compute capability", route.compute_capability, small(gpu?.name)],
  ]);
}
