// Requests to the service. Every failure is a Problem, whoever answered.

const PATIENCE_SECONDS = 20;

export class Problem extends Error {
  constructor(code, message, remedy) {
    super(message);
    Object.assign(this, { code, remedy });
  }
}

async function request(url, options) {
  let response, text;
  try {
    response = await fetch(url, { ...options, signal: AbortSignal.timeout(PATIENCE_SECONDS * 1000) });
    text = await response.text();
  } catch (error) {
    const when = error.name === "TimeoutError" ? ` in ${PATIENCE_SECONDS} seconds` : "";
    throw new Problem("no_answer", `The service did not answer${when}.`, "Check your connection, and try again.");
  }
  const body = parsed(text);
  if (response.ok && body) return body;
  if (body?.code && body.detail) throw new Problem(body.code, body.detail, body.remedy);
  const status = `HTTP ${response.status} ${response.statusText}`.trim();
  const message = `The service, or a proxy in front of it, sent ${status} in place of an answer.`;
  throw new Problem(response.status === 413 ? "too_large" : "no_answer", message, "Try again in a moment.");
}

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

export const get = (path, query) => request(query ? `${path}?${new URLSearchParams(query)}` : path);

export const post = (path, body) =>
  request(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

/** An answer is kept, and a failure is not. */
function remembered(path) {
  let answer;
  return () =>
    (answer ??= get(path).catch((error) => {
      answer = undefined;
      throw error;
    }));
}

export const getVocabulary = remembered("page/vocabulary");
export const getFeatures = remembered("v1/features");

/** The text in parts, each with the compute capabilities that it names. */
export const gpuTerms = async (text) => (text ? get("page/gpus", { text }) : []);
