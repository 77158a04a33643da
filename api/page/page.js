const byId = (id) => document.getElementById(id);
const question = byId("question");
const filters = byId("filters");
const matrix = byId("matrix");
let features = [];
let targets = [];
let latestAsk = 0;

// Children are appended as text or nodes, never parsed as HTML.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const list = (lines) => element("ul", {}, ...lines.map((line) => element("li", {}, line)));
const filled = (form) => [...new FormData(form)].filter(([, value]) => value.trim());

async function get(url) {
  let response, body;
  try {
    response = await fetch(url);
    body = await response.json();
  } catch {
    throw new Error("The service does not answer. Check that it is running, and try again.");
  }
  if (!response.ok) throw new Error(`${body.detail} ${body.remedy}`);
  return body;
}

function addressWith(form) {
  const query = new URLSearchParams(location.search);
  for (const field of form.elements) query.delete(field.name);
  for (const [name, value] of filled(form)) query.set(name, value);
  return `?${query}`;
}

function flagRow(tool, flags) {
  const code = element("code", {}, flags.join(" "));
  const button = element("button", { className: "copy", ariaLabel: `Copy the ${tool} flags` }, "Copy");
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = "Copied";
    } catch {
      // Plain HTTP on another host has no clipboard API.
      getSelection().selectAllChildren(code);
      button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
    }
  };
  button.onblur = () => (button.textContent = "Copy");
  return [element("span", {}, tool), code, button];
}

function describeRoute(route) {
  const facts = {
    GPU: route.compute_capability,
    Pipeline: route.pipeline,
    Target: route.target + (route.degraded ? " (degraded)" : ""),
    PTX: route.ptx_version,
    Toolkit: route.toolkit,
    "Tensor memory": route.tensor_memory ? "yes" : "no",
    "Runs on": route.runs_on.join(", ") || "no known GPU",
  };
  const fact = ([name, value]) => element("div", {}, element("dt", {}, name), element("dd", {}, value));
  const rows = Object.entries(route.flags).flatMap(([tool, flags]) => (flags ? flagRow(tool, flags) : []));
  return [
    element("dl", {}, ...Object.entries(facts).map(fact)),
    ...route.warnings.map((text) => element("p", { className: "warning" }, text)),
    element("h3", {}, "Flags"),
    element("div", { className: "flags" }, ...rows),
    element("h3", {}, "Reasons"),
    list(route.reasons),
  ];
}

async function showRoute() {
  const ask = ++latestAsk;
  let nodes = [];
  try {
    if (question.gpu.value.trim()) {
      nodes = describeRoute(await get(`v1/route?${new URLSearchParams(filled(question))}`));
    }
  } catch (error) {
    nodes = [element("p", { className: "error", role: "alert" }, error.message)];
  }
  if (ask === latestAsk) byId("answer").replaceChildren(...nodes);
}

function showEvidence(feature, target) {
  const ptx = feature.targets[target.name];
  const caveat = feature.caveats[target.name];
  const verdict = ptx
    ? `Assembles from PTX ${ptx} on, with ptxas ${feature.toolkits[target.name].replace("-", " to ")}.`
    : `Not supported by any ptxas that knows ${target.name} (${target.toolkits[0]} to ${target.toolkits.at(-1)}).`;
  byId("evidence-title").textContent = `${feature.name} on ${target.name}`;
  byId("evidence-body").replaceChildren(
    element("p", {}, `${feature.description}.`),
    element("p", {}, element("strong", {}, verdict)),
    ...(caveat ? [element("p", { className: "warning" }, caveat)] : []),
    element("h3", {}, "Probe"),
    ...feature.probes.map((probe) => element("pre", {}, probe)),
    element("h3", {}, "Evidence"),
    list(feature.evidence.map((source) => `${source.kind}: ${source.detail}`)),
  );
  byId("evidence").showModal();
}

function cell(feature, target) {
  const ptx = feature.targets[target.name];
  const caveat = feature.caveats[target.name];
  const spoken = ptx ? `PTX ${ptx}${caveat ? ", emulated or slow" : ""}` : "not supported";
  const button = element(
    "button",
    { tabIndex: -1, ariaLabel: `${feature.name} on ${target.name}: ${spoken}` },
    ptx ? ptx + (caveat ? "*" : "") : "–",
  );
  button.onclick = () => showEvidence(feature, target);
  return element("td", { className: caveat ? "caveat" : ptx ? "yes" : "" }, button);
}

function showMatrix() {
  const words = (field) => field.value.toLowerCase().split(/[\s,;]+/).filter(Boolean);
  const wanted = words(filters.targets).map((word) => word.replace(".", ""));
  const columns = targets.filter((target) =>
    wanted.length
      ? wanted.some((word) => target.name.includes(word))
      : filters.retired.checked || !target.retired,
  );
  const rows = features.filter((feature) =>
    words(filters.filter).every((word) => `${feature.name} ${feature.description}`.toLowerCase().includes(word)),
  );
  const heading = (text) => element("th", { scope: "col" }, text);
  const row = (feature) =>
    element(
      "tr",
      {},
      element("th", { scope: "row", title: feature.description }, feature.name),
      ...columns.map((target) => cell(feature, target)),
    );
  matrix.tHead.replaceChildren(
    element("tr", {}, heading("Feature \\ sm_"), ...columns.map((target) => heading(target.name.slice(3)))),
  );
  matrix.tBodies[0].replaceChildren(...rows.map(row));
  const first = matrix.querySelector("button");
  if (first) first.tabIndex = 0;
  byId("count").textContent = first
    ? `${rows.length} of ${features.length} features, ${columns.length} targets`
    : "Nothing matches. Shorten or clear the filters.";
}

// The table is one tab stop; the arrow keys move it.
matrix.onkeydown = (event) => {
  const steps = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
  const here = event.target.closest("td");
  if (!here || !(event.key in steps) || event.altKey) return;
  event.preventDefault();
  const [down, right] = steps[event.key];
  matrix.rows[here.parentElement.rowIndex + down]?.cells[here.cellIndex + right]?.querySelector("button")?.focus();
};
matrix.addEventListener("focusin", (event) => {
  matrix.querySelector("[tabindex='0']").tabIndex = -1;
  event.target.tabIndex = 0;
});

question.onsubmit = (event) => {
  event.preventDefault();
  history.pushState(null, "", addressWith(question));
  showRoute();
};
filters.onsubmit = (event) => event.preventDefault();
filters.oninput = () => {
  history.replaceState(null, "", addressWith(filters));
  showMatrix();
};

function followAddress() {
  const query = new URLSearchParams(location.search);
  for (const field of document.querySelectorAll("[name]:is(input, select)")) {
    if (field.type === "checkbox") field.checked = query.has(field.name);
    else field.value = query.get(field.name) ?? "";
    if (field.selectedIndex < 0) field.selectedIndex = 0;
  }
  showRoute();
  if (features.length) showMatrix();
}

onpopstate = followAddress;
followAddress();
try {
  let architectures;
  [features, architectures] = await Promise.all([get("v1/features"), get("v1/architectures")]);
  targets = architectures.flatMap((each) => Object.values(each.target_details));
  const newest = targets.at(-1).toolkits.at(-1);
  for (const target of targets) target.retired = !target.toolkits.includes(newest);
  const names = architectures.flatMap((each) => [each.compute_capability, ...each.products]);
  byId("gpus").append(...names.map((value) => element("option", { value })));
  showMatrix();
} catch (error) {
  byId("count").textContent = error.message;
}
