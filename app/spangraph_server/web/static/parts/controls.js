// Buttons, fields and choices.

import { h } from "../core/dom.js";
import { number } from "../core/format.js";
import { library } from "../core/library.js";
import { icon } from "./icons.js";

/** `options` holds `icon`, `shortcut` and any attributes. With `href` it is a link that looks like a button. */
export function button(text, { icon: name, shortcut, ...attributes } = {}) {
  const content = [name && icon(name), text, shortcut && h("kbd", { "aria-hidden": "true" }, shortcut)];
  const common = { "aria-keyshortcuts": shortcut, "data-key": text || attributes["aria-label"], ...attributes };
  return attributes.href ? h("a.button", common, content) : h("button.button", { type: "button", ...common }, content);
}

export const iconButton = (name, purpose, attributes) =>
  button(null, { icon: name, class: ["quiet", "square"], "aria-label": purpose, title: purpose, ...attributes });

export const field = (name, control, hint) =>
  h("div.field", h("label", h("span", name), control), hint && h("p.hint", hint));

/** `choices` are `[value, text]` pairs. */
export function select(name, choices, value, onChange) {
  const options = choices.map(([choice, text]) => h("option", { value: choice }, text));
  const onchange = (event) => onChange?.(event.target.value);
  return h("select", { "aria-label": name, "data-key": name, value, onchange }, options);
}

export const collectionChoices = () => library.collections.map(({ name }) => [name, name]);

let groups = 0;

/** Radio buttons in a row, so that arrow keys and screen readers need nothing more. */
export function segmented(name, choices, value, onChange) {
  const group = `choice-${groups++}`;
  const option = ([choice, text]) => {
    const state = { checked: choice === value, "data-key": `${name} ${choice}`, onchange: () => onChange(choice) };
    return h("label", h("input", { type: "radio", name: group, ...state }), h("span", text));
  };
  return h("div.segmented", { role: "radiogroup", "aria-label": name }, choices.map(option));
}

/** A button that opens a list of links or buttons. The browser closes it on Escape or a click elsewhere. */
export function menu(text, options, items) {
  const list = h("div.menu", { popover: "auto", onclick: () => list.hidePopover() }, items);
  const opener = button(text, options);
  opener.popoverTargetElement = list;
  list.addEventListener("beforetoggle", () => {
    const { right, bottom } = opener.getBoundingClientRect();
    list.style.inset = `${bottom + 6}px ${innerWidth - right}px auto auto`;
  });
  return [opener, list];
}

/** Steps through `total` rows, `size` at a time. Nothing, if they all fit. */
export function pager(start, size, total, onChange) {
  if (total <= size) return null;
  return h(
    "div.rows-pager",
    `${number(start + 1)}–${number(Math.min(start + size, total))} of ${number(total)}`,
    iconButton("left", "Previous rows", { disabled: start === 0, onclick: () => onChange(start - size) }),
    iconButton("right", "Next rows", { disabled: start + size >= total, onclick: () => onChange(start + size) }),
  );
}
