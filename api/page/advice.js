// The service's sentences, for a visitor who has this page and not the archroute command.

import { linkTo } from "./address.js";
import { code, link } from "./dom.js";

const VIEWS = new Map([
  ["route", ["route", "gpu", "the Route view"]],
  ["plan", ["plan", "gpus", "the Build list view"]],
  ["show", ["features", "targets", "the Features view"]],
]);
// What has a field on the page, or a plainer name.
const REWORDINGS = [
  [/run `archroute explain` again with --gpu|give the GPU with --gpu/g, "fill in the GPU field"],
  [/, and route\(gpu\)\.features a GPU's/g, ""],
  [/(`archroute (?:route|plan|show)\b[^`]*`) prints/g, "$1 gives"],
];
// The other commands have no view. `env` stays: on the user's own machine it is the fix itself.
const OUT_OF_REACH = /`archroute (?!(?:route|plan|show|env)\b)|ARCHROUTE_|cuda:0|\bas `(?:compiler|toolkit)`/;
const BETWEEN_SENTENCES = /(?<=[.?]) (?=[A-Z`])/;
const BETWEEN_CLAUSES = /(; |, or )/;

const capitalised = (text) => text.replace(/^./, (letter) => letter.toUpperCase());

function withinReach(sentence) {
  if (!OUT_OF_REACH.test(sentence)) return sentence;
  const parts = sentence.replace(/\.$/, "").split(BETWEEN_CLAUSES);
  let kept = "";
  for (let at = 0; at < parts.length; at += 2) {
    if (!OUT_OF_REACH.test(parts[at])) kept += kept ? parts[at - 1] + parts[at] : capitalised(parts[at]);
  }
  return kept && `${kept}.`;
}

/** A command that has a view becomes a link to it, for the same GPU. */
function quoted(text, startsSentence) {
  const [, command, gpu] = text.match(/^archroute (\w+)(?: (\d[\d.]*))?/) ?? [];
  if (!VIEWS.has(command)) return code(text);
  const [view, field, name] = VIEWS.get(command);
  return link(linkTo(view, gpu ? { [field]: gpu } : {}), startsSentence ? capitalised(name) : name);
}

/** Text in backquotes is set as code. */
export function advice(text) {
  const reworded = REWORDINGS.reduce((sofar, [old, fresh]) => sofar.replace(old, fresh), text ?? "");
  const kept = reworded.split(BETWEEN_SENTENCES).map(withinReach).filter(Boolean).join(" ");
  const parts = kept.split(/`([^`]+)`/);
  return parts.map((part, at) => (at % 2 ? quoted(part, /(^|[.?] )$/.test(parts[at - 1])) : part)).filter(Boolean);
}
