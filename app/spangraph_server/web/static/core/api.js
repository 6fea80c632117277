// Calls to the server. Paths are relative, so the page also works under a proxy's prefix.

const KEY = "spangraph-key";
const UNREACHABLE = "The server did not answer. Check that it is running, then try again.";

/** A refusal from the server. `message` names the cause and the remedy. */
export class Problem extends Error {
  constructor(code, detail) {
    super(detail);
    this.code = code;
  }
}

export const apiKey = {
  get: () => sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY),
  set(key, remember) {
    apiKey.clear();
    (remember ? localStorage : sessionStorage).setItem(KEY, key);
  },
  clear() {
    sessionStorage.removeItem(KEY);
    localStorage.removeItem(KEY);
  },
};

/** A template tag for paths, which escapes what is put into them. */
export const path = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));

export function withQuery(base, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value != null && value !== "");
  const text = new URLSearchParams(given).toString().replaceAll("%2C", ",");
  return text ? `${base}?${text}` : base;
}

/** A header holds bytes, so a key with accents goes as UTF-8. */
function authorization() {
  const bytes = new TextEncoder().encode(apiKey.get() ?? "");
  return bytes.length ? { Authorization: `Bearer ${String.fromCharCode(...bytes)}` } : {};
}

function problemOf(status, body) {
  if (status === 401) dispatchEvent(new Event("unauthorized"));
  return new Problem(body?.code, body?.detail ?? `The server answered with status ${status}. Try again shortly.`);
}

export async function request(method, url, body, signal) {
  const headers = { ...authorization(), ...(body && { "Content-Type": "application/json" }) };
  let response, content;
  try {
    response = await fetch(url, { method, headers, signal, body: body && JSON.stringify(body) });
    content =
      response.headers.get("Content-Type")?.includes("json") && response.status !== 204 && (await response.json());
  } catch {
    signal?.throwIfAborted();
    throw new Problem("unreachable", UNREACHABLE);
  }
  signal?.throwIfAborted();
  if (!response.ok) throw problemOf(response.status, content);
  return content;
}

export const get = (url, query, signal) => request("GET", withQuery(url, query), undefined, signal);
export const post = (url, body, signal) => request("POST", url, body, signal);

/** Send a form, reporting the share sent so far, which `fetch` cannot do. Resolves with the status. */
export function postForm(url, form, onProgress) {
  return new Promise((resolve, reject) => {
    const xhr = new XMLHttpRequest();
    xhr.open("POST", url);
    xhr.responseType = "json";
    Object.entries(authorization()).forEach((header) => xhr.setRequestHeader(...header));
    xhr.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    xhr.onerror = () => reject(new Problem("unreachable", UNREACHABLE));
    xhr.onload = () => (xhr.status < 300 ? resolve(xhr.status) : reject(problemOf(xhr.status, xhr.response)));
    xhr.send(form);
  });
}

/** Keeps the answers to the last `size` different questions. A failure is not kept. */
export function cached(size, ask) {
  const answers = new Map();
  const lookUp = (...question) => {
    const key = JSON.stringify(question);
    const answer = answers.get(key) ?? ask(...question);
    answer.catch(() => answers.delete(key));
    answers.delete(key);
    answers.set(key, answer);
    if (answers.size > size) answers.delete(answers.keys().next().value);
    return answer;
  };
  return Object.assign(lookUp, { clear: () => answers.clear() });
}
