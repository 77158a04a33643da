// The Explain view.

import { fitsALink } from "./address.js";
import { advice } from "./advice.js";
import { byId, definitions, element, heading } from "./dom.js";
import { post } from "./service.js";

const FACTS = { gpu: "GPU", toolkit: "Toolkit", driver: "Driver's CUDA", target: "Target", arch_list: "Built for" };

export async function answerExplain(fields) {
  const found = await post("v1/explain", fields);
  const facts = Object.entries(found.facts).filter(([, value]) => value);
  const verdict = element("div.verdict", {}, element("p.lead", {}, advice(found.summary)));
  const sharing = fitsALink(fields.text)
    ? "This page's address now holds your text. Look for secrets in it before you share it."
    : "The text is too long for a link, so this page's address does not hold it.";
  const content = [
    found.causes[0]?.message !== found.summary && verdict,
    found.causes.map(cause),
    facts.length > 0 && [heading("What this rests on"), definitions("dl.limits", facts.map(([name, value]) => [FACTS[name] ?? name, value]))],
    element("p.note", {}, sharing),
  ];
  return { summary: verdict.textContent, content };
}

function cause({ message, remedy, line, excerpt, certain }) {
  const fix = advice(remedy);
  return element(
    certain ? "article.cause" : "article.cause.possible",
    {},
    element("h3", {}, certain ? "Cause" : "Possible cause"),
    element("p.lead", {}, advice(message)),
    fix.length > 0 && element("p.fix", {}, fix),
    remedy.includes("archroute env") && element("p.note", {}, "That command needs archroute installed on the machine that has the error."),
    element("pre", {}, element("span.faint", {}, `Line ${line}  `), excerpt),
  );
}

// Enter makes a new line in the box.
const form = byId("explain").querySelector("form");
form.elements.text.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});
