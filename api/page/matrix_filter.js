// From the filters' words to the matrix's rows and columns. Either filter takes either kind of word.

import { featuresWith, splitAtCommas } from "./features.js";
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

/** Words narrow a search, and commas add another. */
async function readFilters(fields, targets, vocabulary) {
  const [inFeatures, inTargets] = await Promise.all([
    Promise.all(splitAtCommas(fields.filter).map((part) => termsOfSearch(part, vocabulary))),
    gpuTerms(fields.targets),
  ]);
  const read = { searches: [], gpus: [], targets: new Set(), strays: [] };
  const targetsWith = (word) => targets.filter(({ name }) => name.includes(word.toLowerCase().replace(".", "")));
  const isFeature = (word) => featuresWith(word, vocabulary).size > 0;

  function take(terms, featuresFirst) {
    const search = [];
    for (const term of terms) {
      if (term.gpus.length && !targetsWith(term.text).length) {
        if (featuresFirst && isFeature(term.text)) search.push(term.text);
        else read.gpus.push(term);
        continue;
      }
      for (const word of wordsOf(term.text)) {
        const named = featuresFirst && isFeature(word) ? [] : targetsWith(word);
        for (const target of named) read.targets.add(target);
        if (!named.length) (isFeature(word) ? search : read.strays).push(word);
      }
    }
    if (search.length) read.searches.push(search);
  }

  for (const terms of inFeatures) take(terms, true);
  take(inTargets, false);
  const allTerms = [...inTargets, ...inFeatures.flat()];
  return { ...read, named: allTerms.filter((term) => term.gpus.length === 1 && !read.searches.flat().includes(term.text)) };
}

function termsOfSearch(text, vocabulary) {
  const onlyFeatures = wordsOf(text).every((word) => featuresWith(word, vocabulary).size);
  return onlyFeatures ? [{ text, gpus: [] }] : gpuTerms(text);
}

/** One GPU shows all its targets. Several show the best of each, so that a row compares them. */
function columnsOf(read, targets, withRetired) {
  if (!read.gpus.length && !read.targets.size) return targets.filter((target) => withRetired || !target.retired);
  const chosen = new Set(read.targets);
  const gpus = new Set(read.gpus.flatMap((term) => term.gpus));
  for (const capability of gpus) {
    const own = targets.filter((target) => target.gpu.capability === capability);
    const current = own.filter((target) => withRetired || !target.retired);
    for (const target of gpus.size > 1 || !current.length ? own.slice(-1) : current) chosen.add(target);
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
  const onlyStrays = read.strays.length && !searches.length && !read.gpus.length && !read.targets.size;
  return {
    rows: onlyStrays ? [] : features.filter((feature) => isWanted(feature) && (!fields.differ || differs(feature))),
    columns,
    named: read.named,
    strays: read.strays,
    onlyBest: new Set(read.gpus.flatMap((term) => term.gpus)).size > 1,
  };
}
