// Empty states, failures and passing messages. Each says what to do next.

import { fill, h, rememberFocus } from "../core/dom.js";
import { button, iconButton } from "./controls.js";
import { icon } from "./icons.js";

const TOAST_MS = 6000;

export const toasts = h("div.toasts", { role: "status" });

export const empty = (name, title, text, ...actions) =>
  h("div.empty", icon(name), h("h2", title), h("p", text), actions.length > 0 && h("div.actions", actions));

export const note = (kind, ...content) => h("p.note", { class: kind }, icon("alert"), h("span", content));

export const waiting = (text) => h("div.waiting", { role: "status" }, h("span.spinner"), text);

export function failure(error, retry) {
  const outdated = error.code === "gone"; // the document has been read anew, so every span held here is stale
  const actions = [button("Try again", { onclick: outdated ? () => location.reload() : retry })];
  if (error.code === "not_found") actions.push(button("Go to the library", { href: "#/" }));
  const title = { not_found: "This is not here", unreachable: "No connection" }[error.code] ?? "That did not work";
  return h("div.failure", { role: "alert" }, empty("alert", title, error.message, ...actions));
}

/** Fill `element` with what `produce` gives, with a spinner before it and a way to try again if it fails. */
export async function load(element, signal, text, produce) {
  const refocus = rememberFocus(element);
  fill(element, waiting(text));
  try {
    const content = await produce();
    if (signal.aborted) return;
    fill(element, content);
    refocus();
  } catch (error) {
    if (signal.aborted) return;
    const retry = () => load(element, signal, text, produce);
    fill(element, failure(error, retry));
    if (!("code" in error)) reportError(error); // a fault of the page's own belongs in the console too
  }
}

/** A failure stays until it is dismissed or replaced, and one with an action until the view changes. */
export function toast(text, { action, failed } = {}) {
  const remove = () => element.remove();
  const dismiss = iconButton("close", "Dismiss", { onclick: remove });
  const element = h("div.toast", { class: failed && "failed" }, h("span", text), action, dismiss);
  if (action) addEventListener("hashchange", remove, { once: true });
  fill(toasts, element);
  if (!failed && !action) setTimeout(remove, TOAST_MS);
}

/** Wraps an event handler so that its failure is shown. */
export const reporting =
  (action) =>
  async (...args) => {
    try {
      await action(...args);
    } catch (error) {
      if (error.name !== "AbortError") toast(error.message, { failed: true });
    }
  };
