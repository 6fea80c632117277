// Building elements. Strings only ever become text nodes or attribute values, so a PDF's text is never markup.

const SVG = "http://www.w3.org/2000/svg";
const PROPERTIES = new Set(["value", "checked", "indeterminate"]);

/** `h("a.button.primary", { href, onclick }, "Open")`. Null and false are left out, as attributes or children. */
export function h(selector, ...content) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElement(tag), classes, content);
}

export function svg(selector, ...content) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElementNS(SVG, tag), classes, content);
}

function build(element, classes, content) {
  const attributes = content[0]?.constructor === Object ? content.shift() : {};
  if (classes.length) element.classList.add(...classes);
  fill(element, content); // first, since a select needs its options before its value
  for (const [name, value] of Object.entries(attributes)) {
    if (value == null || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "class") element.classList.add(...[value].flat().filter(Boolean));
    else if (name === "style") Object.entries(value).forEach((rule) => element.style.setProperty(...rule));
    else if (PROPERTIES.has(name)) element[name] = value;
    else element.setAttribute(name, value === true ? "" : value);
  }
  return element;
}

/** Replace an element's children. If one with a `data-key` had the focus, its successor gets it. */
export function fill(element, ...children) {
  const refocus = rememberFocus(element);
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  refocus();
  return element;
}

/** Gives a function that hands the focus, if it has been lost since, to the element with the same `data-key`. */
export function rememberFocus(element) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  return () => {
    if (!key || document.activeElement !== document.body) return;
    element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
  };
}

/** Single-key shortcuts for as long as `signal` lasts. They stay out of the way of fields, dialogs and the browser. */
export function shortcuts(signal, actions) {
  const onKey = (event) => {
    const action = actions[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    const typing = event.target.closest?.("input:not([type=checkbox]), select, textarea");
    const taken = event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey;
    if (!action || typing || taken || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    action(event);
  };
  document.addEventListener("keydown", onKey, { signal });
}

/** Gives a function that gives a new signal and aborts the one before it, so that only the latest work is shown. */
export function latest(parent) {
  let controller;
  parent?.addEventListener("abort", () => controller?.abort());
  return () => {
    controller?.abort();
    controller = new AbortController();
    if (parent?.aborted) controller.abort();
    return controller.signal;
  };
}

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
