// What the fields offer while one types.

import { byId, element } from "./dom.js";
import { getVocabulary } from "./service.js";

const offer = (id, values) => byId(id).replaceChildren(...values.map((value) => element("option", { value })));

export async function offerSuggestions() {
  // A view that needs the vocabulary says why it is missing.
  const vocabulary = await getVocabulary().catch(() => null);
  if (!vocabulary) return;
  offer("gpus", vocabulary.gpus.toReversed().flatMap((gpu) => [...gpu.products, gpu.capability]));
  offer("toolkits", vocabulary.toolkits.toReversed());

  // A browser matches the whole field, so each option repeats the names before the last comma.
  let offeredAfter;
  const offerFeatures = ({ target }) => {
    const earlier = target.value.match(/^.*,\s*/)?.[0] ?? "";
    if (earlier !== offeredAfter) offer("feature-names", Object.keys(vocabulary.features).map((name) => earlier + name));
    offeredAfter = earlier;
  };
  for (const field of document.querySelectorAll("[list=feature-names]")) field.onfocus = field.oninput = offerFeatures;
}
