// The address holds the question, so that it can be shared and Back returns to it.

const LONGEST_LINK = 8000;

/** A form's fields that are filled in. A log keeps its blank lines, since causes cite lines. */
export function filled(form) {
  const given = [...new FormData(form)].filter(([, value]) => value.trim());
  return Object.fromEntries(given.map(([name, value]) => [name, name === "text" ? value : value.trim()]));
}

/** A log goes after the #, which no server sees. */
export function linkTo(view, { text, ...fields } = {}) {
  const query = new URLSearchParams(view && view !== "route" ? { view, ...fields } : fields);
  return `?${query}${text && fitsALink(text) ? `#${new URLSearchParams({ text })}` : ""}`;
}

export const fitsALink = (text) => String(new URLSearchParams({ text })).length <= LONGEST_LINK;

export function readAddress() {
  const query = new URLSearchParams(location.search);
  const text = history.state?.text ?? new URLSearchParams(location.hash.slice(1)).get("text");
  if (text) query.set("text", text);
  return query;
}

export function fill(form, query) {
  for (const field of form.querySelectorAll("[name]")) {
    const value = query.get(field.name) ?? "";
    if (field.type === "checkbox") field.checked = query.has(field.name);
    else if (field.value !== value) field.value = value;
    if (field.selectedIndex < 0) field.selectedIndex = 0;
  }
}

/** The page follows as it does after Back. */
export function go(href, { replace = false, state = null } = {}) {
  history[replace ? "replaceState" : "pushState"](state, "", href);
  dispatchEvent(new PopStateEvent("popstate"));
}
