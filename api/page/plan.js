// The Build list view.

import { linkTo } from "./address.js";
import { code, copyRow, count, element, heading, link, listing } from "./dom.js";
import { foldedFeatures, requiredFeatures, withheldFeatures } from "./features.js";
import { noticeBoxes } from "./messages.js";
import { getVocabulary, gpuTerms, post } from "./service.js";

export async function answerPlan(fields) {
  const [terms, vocabulary] = await Promise.all([gpuTerms(fields.gpus), getVocabulary()]);
  const plan = await post("v1/plan", {
    ...fields,
    gpus: terms.map((term) => term.text),
    require: requiredFeatures(fields.require, vocabulary),
    forward: Boolean(fields.forward),
  });
  const linkWith = (change) => linkTo("plan", { ...fields, ...change });
  const built = [...plan.targets, ...plan.ptx.map((target) => `${target} as PTX`)];
  const summary = `Build ${listing(built)}.`;
  // These are shown beside their format or their GPU.
  const hasAPlace = (notice) => notice.data.format in plan.formats || notice.code === "features_lost";
  const losing = Object.keys(plan.covers).filter((gpu) => plan.lost_features[gpu]?.length);
  const price = losing.length ? `Features are lost on GPU ${listing(losing)}.` : "No GPU loses a feature to this list.";
  const content = [
    element("div.verdict", {}, element("p.lead", {}, summary), element("p", {}, `${count(built.length, "target")}, for CUDA ${plan.toolkit}. ${price}`)),
    noticeBoxes(plan.notices.filter((notice) => !hasAPlace(notice)), linkWith),
    withheldFeatures(plan.notices, vocabulary),
    heading("The list"),
    element("div.rows.lists", {}, Object.keys(plan.formats).map((name) => format(name, plan, vocabulary, linkWith))),
    heading("What it costs"),
    element("div.rows", {}, Object.keys(plan.lost_features).map((gpu) => cost(gpu, plan, terms, vocabulary))),
    losing.length > 0 && !fields.keep && element("p.onward", {}, link(linkWith({ keep: "features" }), "Make a list that keeps every feature")),
  ];
  return { summary, content };
}

function format(name, plan, vocabulary, linkWith) {
  const label = [name, vocabulary.variables[name]?.map((variable) => element("small", {}, variable.toUpperCase()))];
  const notes = noticeBoxes(plan.notices.filter((notice) => notice.data.format === name), linkWith);
  if (plan.formats[name] !== null) return copyRow(label, `the ${name} list`, plan.formats[name], notes);
  return element("div.copy-row", {}, element("span.name", {}, label), element("span", {}, "No list"), notes);
}

function cost(gpu, plan, terms, vocabulary) {
  const typed = terms.filter((term) => term.gpus.includes(gpu) && term.text !== gpu).map((term) => term.text);
  const name = element("span.name", {}, [...new Set(typed)].join(", ") || "GPU", element("small", {}, gpu));
  if (!plan.covers[gpu]) return element("div.cost", {}, name, element("mark", {}, "The list has no target for it."));
  const lost = plan.lost_features[gpu];
  const notice = plan.notices.find((each) => each.code === "features_lost" && each.data.gpus.includes(gpu));
  const major = notice?.data.highlights ?? [];
  let loss = major.length ? ["loses ", element("mark", {}, listing(major))] : "loses only lesser features";
  if (!lost.length) loss = `has all that CUDA ${plan.toolkit} can give it`;
  const sentence = element("p", {}, "Loads ", code(plan.covers[gpu]), ", and ", loss, ".");
  return element("div.cost", {}, name, element("div", {}, sentence, foldedFeatures("lost", lost, vocabulary)));
}
