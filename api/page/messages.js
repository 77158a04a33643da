// Notices and errors, worded for the page by their codes. An unknown code is a plain warning.

import { advice } from "./advice.js";
import { element, link } from "./dom.js";

// Each gives what differs from the service's own notice. `change` is a cure that the form can make.
const NOTICES = {
  toolkit_assumed: ({ toolkit }) => ({
    message: `CUDA ${toolkit} is assumed.`,
    remedy: "If yours is another, fill in Toolkit.",
    quiet: true,
  }),
  degraded: ({ needs_toolkit, needs_driver }) => ({
    change: needs_toolkit && !needs_driver && [`See it with CUDA ${needs_toolkit}`, { toolkit: needs_toolkit }],
  }),
  limits_unknown: () => ({ remedy: null }),
  suffix_ignored: ({ target, gpu }) => ({ message: `${target} was read as GPU ${gpu}: this field takes GPUs.` }),
  tool_version_matters: ({ format }) => ({
    ...(format === "cmake" && { remedy: "For an older one, fill in CMake version." }),
    quiet: true,
  }),
  format_differs: () => ({ quiet: true }),
  format_unavailable: () => ({ quiet: true }),
};

const ERRORS = {
  invalid_input: { title: "That could not be read" },
  no_route: { title: "There is no route" },
  too_large: { title: "That is too long", remedy: "Paste only the part around the first error." },
  busy: { title: "The service is busy", remedy: "Try again in a moment." },
  not_found: { remedy: "Reload the page: the service may have changed." },
};

/** `linkWith(fields)` is the address of this question with those fields changed. */
export function noticeBoxes(notices, linkWith) {
  const worded = notices.map((notice) => ({ ...notice, ...NOTICES[notice.code]?.(notice.data) }));
  const box = ({ message, remedy, quiet, change }) =>
    element(
      quiet ? "p.note" : "p.notice",
      {},
      advice(message),
      " ",
      advice(remedy),
      change && [" ", link(linkWith(change[1]), change[0])],
    );
  return [...worded.filter((each) => !each.quiet), ...worded.filter((each) => each.quiet)].map(box);
}

/** The message may quote what the user typed, so it is shown as it is. */
export function errorBox(error, ...more) {
  const { title = "There is no answer", remedy = error.remedy } = ERRORS[error.code] ?? {};
  const words = element("p", {}, error.message, " ", advice(remedy));
  return element("div.error", { role: "alert" }, element("strong", {}, title), words, more);
}
