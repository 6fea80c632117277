// Modal forms.

import { fill, h } from "../core/dom.js";
import { button, field } from "./controls.js";
import { note } from "./notices.js";

/** Stays open until `submit` succeeds, showing why it failed. Resolves once it has closed. */
export function dialog({ title, body, action, danger, submit }) {
  const fault = h("div", { role: "alert" });
  const accept = action && button(action, { type: "submit", class: danger ? "danger" : "primary" });
  const onsubmit = async (event) => {
    event.preventDefault();
    accept.disabled = true;
    try {
      await submit();
      element.close();
    } catch (error) {
      fill(fault, note("failed", error.message));
    }
    accept.disabled = false;
  };
  const cancel = button(action ? "Cancel" : "Close", { onclick: () => element.close() });
  const form = h("form", { onsubmit }, h("h2", title), body, fault, h("div.actions", cancel, accept));
  const element = h("dialog", { "aria-label": title }, form);
  document.body.append(element);
  element.showModal();
  addEventListener("hashchange", () => element.close(), { once: true });
  return new Promise((resolve) => element.addEventListener("close", () => resolve(element.remove())));
}

export function askName({ title, action, value, hint, submit }) {
  const input = h("input", { type: "text", required: true, value, autocomplete: "off" });
  const closed = dialog({ title, action, body: field("Name", input, hint), submit: () => submit(input.value) });
  input.select();
  return closed;
}

export const confirmDanger = (title, text, action, submit) =>
  dialog({ title, body: h("p", text), action, danger: true, submit });
