// From the filters' words to the matrix's rows and columns. Either filter takes either kind of word.

import { beginsAFeatureWord, featuresWith, splitAtCommas } from "./features.js";
import { gpuTerms } from "./service.js";

const wordsOf = (text) => text.split(/\s+/);

/** Every target, with its GPU. */
export function allTargets(vocabulary) {
  return vocabulary.gpus.flatMap((gpu) =>
    Object.entries(gpu.targets).map(([name, toolkits]) => ({
      name,
      gpu,
      toolkits,
      suffix: name.match(/[a-z]?$/)[0],
      retired: !toolkits.includes(vocabulary.toolkits.at(-1)),
    })),
  );
}

/** The best target of the same number, if that has a feature which this one lacks. */
export function betterSibling(target, feature) {
  const stem = (name) => name.replace(/[a-z]$/, "");
  const best = Object.keys(target.gpu.targets).findLast((name) => stem(name) === stem(target.name));
  return !feature.targets[target.name] && feature.targets[best] ? best : null;
}

/** A word that could be a feature or a GPU is taken for what its own filter is about. */
async function readFilters(fields, targets, vocabulary) {
  const read = { searches: [], gpus: [], targets: new Set(), named: [], strays: [] };
  const isFeature = (word) => featuresWith(word, vocabulary).size > 0;
  const targetsWith = (word) => targets.filter(({ name }) => name.includes(word.toLowerCase().replace(".", "")));
  const isKnown = (capability) => vocabulary.gpus.some((gpu) => gpu.capability === capability);

  function take(terms, preferFeatures) {
    const search = [];
    for (const { text, gpus } of terms) {
      const isGpu = gpus.some(isKnown) && !(preferFeatures && beginsAFeatureWord(text, vocabulary));
      if (isGpu && gpus.length === 1) read.named.push({ text, gpus });
      if (isGpu && !targetsWith(text).length) {
        read.gpus.push(...gpus.filter(isKnown));
        continue;
      }
      for (const word of wordsOf(text)) {
        const columns = preferFeatures && !isGpu && isFeature(word) ? [] : targetsWith(word);
        for (const target of columns) read.targets.add(target);
        if (!columns.length) (isFeature(word) ? search : read.strays).push(word);
      }
    }
    if (search.length) read.searches.push(search);
  }

  // Words narrow a search, and commas add another.
  const searches = splitAtCommas(fields.filter).map((text) => termsOfSearch(text, vocabulary));
  const [ofTargets, ...ofSearches] = await Promise.all([gpuTerms(fields.targets), ...searches]);
  take(ofTargets, false);
  for (const terms of ofSearches) take(terms, true);
  return { ...read, gpus: new Set(read.gpus) };
}

/** Most searches need no request. */
function termsOfSearch(text, vocabulary) {
  const onlyFeatures = wordsOf(text).every((word) => beginsAFeatureWord(word, vocabulary));
  return onlyFeatures ? [{ text, gpus: [] }] : gpuTerms(text);
}

/** One GPU shows all its targets. Several show the best of each, so that a row compares them. */
function columnsOf(read, targets, withRetired) {
  if (!read.gpus.size && !read.targets.size) return targets.filter((target) => withRetired || !target.retired);
  const chosen = new Set(read.targets);
  for (const capability of read.gpus) {
    const own = targets.filter((target) => target.gpu.capability === capability);
    const current = own.filter((target) => withRetired || !target.retired);
    for (const target of read.gpus.size > 1 || !current.length ? own.slice(-1) : current) chosen.add(target);
  }
  return targets.filter((target) => chosen.has(target));
}

/** Gives the `rows` and `columns`, the terms that `named` one GPU, and the `strays` that match nothing. */
export async function filtered(fields, features, vocabulary) {
  const targets = allTargets(vocabulary);
  const read = await readFilters(fields, targets, vocabulary);
  const columns = columnsOf(read, targets, fields.retired);
  const searches = read.searches.map((words) => words.map((word) => featuresWith(word, vocabulary)));
  const isWanted = ({ name }) => !searches.length || searches.some((sets) => sets.every((set) => set.has(name)));
  // The lowest PTX version follows a target's age, so it is no difference.
  const standing = (feature, { name }) => `${name in feature.targets} ${name in feature.caveats}`;
  const differs = (feature) => new Set(columns.map((target) => standing(feature, target))).size > 1;
  const onlyStrays = read.strays.length && !searches.length && !read.gpus.size && !read.targets.size;
  return {
    rows: onlyStrays ? [] : features.filter((feature) => isWanted(feature) && (!fields.differ || differs(feature))),
    columns,
    named: read.named,
    strays: read.strays,
    onlyBest: read.gpus.size > 1,
  };
}
