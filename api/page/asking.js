// A form and its answer. An answer to anything but the present fields is marked, and cannot be copied.

import { filled } from "./address.js";
import { nodes } from "./dom.js";
import { errorBox } from "./messages.js";

/**
 * `answer(fields)` gives `{ summary, content }`, or `{ leadOn }` where another view suits the
 * question better. The summary is for screen readers.
 */
export function asking(section, answer) {
  const form = section.querySelector("form");
  const status = section.querySelector(".status");
  const box = section.querySelector(".answer");
  const question = () => JSON.stringify(filled(form));
  let shown = null;
  let pending = null;

  function mark() {
    const isStale = Boolean(shown) && shown.question !== question();
    box.inert = isStale || Boolean(pending);
    for (const button of box.querySelectorAll("button")) button.disabled = box.inert;
    section.querySelector(".examples").hidden = Boolean(shown || pending);
    let text = shown?.summary ?? "";
    if (isStale) text = `This answer is out of date. Press ${form.querySelector("button").textContent} for a new one.`;
    if (pending) text = "Waiting for the answer…";
    if (status.textContent !== text) status.textContent = text;
    status.classList.toggle("spoken", !box.inert);
    status.classList.toggle("waiting", Boolean(pending));
  }

  async function show() {
    const asked = { question: question() };
    let result = null;
    if ([...form.querySelectorAll("[required]")].every((field) => field.value.trim())) {
      pending = asked;
      mark();
      result = await answer(filled(form)).catch((error) => ({ content: errorBox(error) }));
      if (pending !== asked) return;
    }
    pending = null;
    shown = result?.content ? { ...asked, summary: result.summary } : null;
    box.replaceChildren(...nodes(result?.content));
    mark();
    if (asked.question === question()) result?.leadOn?.();
  }

  form.addEventListener("input", mark);
  return { show, hide: () => (pending = null) };
}
