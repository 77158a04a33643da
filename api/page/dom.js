// Building blocks. Children are appended as text or nodes, and never parsed as HTML.

export const byId = (id) => document.getElementById(id);

/** The nodes of a nested list, where `condition && node` may have left others. */
export const nodes = (...children) => children.flat(Infinity).filter(Boolean);

/** `tag` may carry classes, as in "p.note". */
export function element(tag, properties, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = Object.assign(document.createElement(name), properties);
  if (classes.length) node.classList.add(...classes);
  node.append(...nodes(children));
  return node;
}

/** A long name may break after an underscore. */
export const breakable = (name) => name.split(/(?<=[^_]_)/).map((part, at) => [at > 0 && element("wbr"), part]);
export const code = (text) => element("code", {}, breakable(text));
export const link = (href, ...label) => element("a", { href }, label);
export const heading = (text) => element("h3", {}, text);
export const list = (items) => element("ul", {}, items.map((item) => element("li", {}, item)));
export const folded = (summary, ...content) => element("details", {}, element("summary", {}, summary), content);
export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
export const listing = (items) => new Intl.ListFormat("en-GB").format(items);

/** Each pair is a name and its value. */
export function definitions(tag, pairs) {
  const entry = ([name, ...value]) => element("div", {}, element("dt", {}, name), element("dd", {}, value));
  return element(tag, {}, pairs.map(entry));
}

/** The first cell of each row heads it. */
export function table(titles, rows) {
  const top = titles.map((title) => element("th", { scope: "col" }, title));
  const row = ([first, ...rest]) =>
    element("tr", {}, element("th", { scope: "row" }, first), rest.map((cell) => element("td", {}, cell)));
  return element("table.plain", {}, element("thead", {}, element("tr", {}, top)), element("tbody", {}, rows.map(row)));
}

export function copyRow(name, what, text, ...notes) {
  const value = element("code", {}, text.split(" ").map((word, at) => [at > 0 && " ", element("span", {}, word)]));
  const button = element("button.copy", { ariaLabel: `Copy ${what}` }, "Copy");
  const spoken = element("span.spoken", { ariaLive: "polite" });
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = "Copied";
    } catch {
      // Plain HTTP on another host has no clipboard API.
      getSelection().selectAllChildren(value);
      button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
    }
    spoken.textContent = button.textContent;
  };
  button.onblur = () => {
    button.textContent = "Copy";
    spoken.textContent = "";
  };
  return element("div.copy-row", {}, element("span.name", {}, name), value, button, spoken, notes);
}
