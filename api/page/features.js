// Features as people type them, and as the page lists them.

import { code, count, element, folded } from "./dom.js";

/** `Tensor-memory`, `tensor memory` and `tensor_memory` are one word. */
const plain = (text) => text.toLowerCase().replace(/[-.\s]+/g, "_");
export const splitAtCommas = (text = "") => text.split(/[,;]/).map((part) => part.trim()).filter(Boolean);

/** A pipeline's name, such as tmem, stands for its feature. */
function spelled(word, vocabulary) {
  const name = plain(word);
  return vocabulary.pipelines[name]?.feature ?? name;
}

/** The names in a list. What is no feature is kept as typed, for the service to refuse. */
export function requiredFeatures(text, vocabulary) {
  const known = (word) => Object.hasOwn(vocabulary.features, spelled(word, vocabulary));
  const words = splitAtCommas(text).flatMap((part) => (known(part) ? [part] : part.split(/\s+/)));
  return words.map((word) => (known(word) ? spelled(word, vocabulary) : word));
}

/** The features that have the word in their name, description, heading or plain words. */
export function featuresWith(word, vocabulary) {
  const fits = (text) => plain(text).includes(plain(word));
  const labelled = [...Object.entries(vocabulary.groups), ...Object.entries(vocabulary.highlights)];
  return new Set([
    ...Object.entries(vocabulary.features).filter((entry) => entry.some(fits)).map(([name]) => name),
    ...labelled.filter(([label]) => fits(label)).flatMap(([, names]) => names),
    ...ofPipeline(word, vocabulary),
  ]);
}

/** Only under the heading of the pipeline's feature: TMA, too, has "tensor memory" in its words. */
function ofPipeline(word, vocabulary) {
  const feature = vocabulary.pipelines[plain(word)]?.feature;
  const siblings = Object.values(vocabulary.groups).find((names) => names.includes(feature)) ?? [];
  return siblings.filter((name) => plain(`${name} ${vocabulary.features[name]}`).includes(feature));
}

/** L2 begins a word of a feature, while T4 is only found inside int4. */
export function beginsAFeatureWord(word, vocabulary) {
  const texts = Object.entries(vocabulary.features).flat();
  return texts.some((text) => `_${plain(text)}`.includes(`_${plain(word)}`));
}

/** Pairs of a heading and those of the features that go under it. */
export function grouped(names, vocabulary) {
  const wanted = new Set(names);
  return Object.entries(vocabulary.groups)
    .map(([title, members]) => [title, members.filter((name) => wanted.has(name))])
    .filter(([, members]) => members.length);
}

export function featureList(names, vocabulary, caveats = {}) {
  const item = (name) =>
    element("li", {}, code(name), " ", vocabulary.features[name], caveats[name] && [" ", element("mark", {}, caveats[name])]);
  const group = ([title, members]) => [element("h4", {}, title), element("ul.features", {}, members.map(item))];
  return grouped(names, vocabulary).map(group);
}

/** Nothing where there are none. */
export function foldedFeatures(what, names, vocabulary, caveats) {
  return names.length > 0 && folded(`${count(names.length, "feature")} ${what}`, featureList(names, vocabulary, caveats));
}

/** A `degraded` notice names only the first few. */
export function withheldFeatures(notices, vocabulary) {
  const degraded = notices.filter((notice) => notice.code === "degraded");
  const fold = ({ data }) => foldedFeatures(`that CUDA ${data.toolkit} cannot give GPU ${data.gpu}`, data.lost_features, vocabulary);
  return degraded.map(fold);
}
