// The bar over every view: where to go, the search field and the list of shortcuts.

import { apiKey } from "../core/api.js";
import { h, shortcuts } from "../core/dom.js";
import { currentRoute, go, searchUrl } from "../core/routes.js";
import { button, iconButton } from "./controls.js";
import { dialog } from "./dialogs.js";
import { icon } from "./icons.js";
import { reporting } from "./notices.js";
import { signOut } from "./session.js";

const KEYS = {
  Anywhere: [
    ["/", "Search"],
    ["?", "This list"],
  ],
  "In a document": [
    ["Enter", "Go to the page's first figure, or select the one outlined"],
    ["← ↑ → ↓", "Move between spans"],
    ["M W A V", "Matches, Why this?, Analogy, Map"],
    ["T", "Add to a tracker"],
    ["G", "Show spans and edges"],
  ],
  "Side by side": [["J K", "Next or previous report"]],
  "In a tracker": [
    ["J K", "Next or previous uncertain point"],
    ["C", "Confirm the figure shown"],
    ["1 2 3", "Look at a runner-up"],
    ["E", "Choose on the page with the arrow keys"],
    ["X", "The report does not have it"],
    ["U", "Undo"],
  ],
};

function showShortcuts() {
  const row = ([keys, text]) => [
    h(
      "dt",
      keys.split(" ").map((key) => h("kbd", key)),
    ),
    h("dd", text),
  ];
  const body = Object.entries(KEYS).map(([where, rows]) => h("section", h("h3", where), h("dl.keys", rows.map(row))));
  dialog({ title: "Keyboard shortcuts", body });
}

export function topBar() {
  const words = h("input", {
    type: "search",
    maxlength: 2000,
    placeholder: "Search the reports, as in “net sales 2024”",
    "aria-label": "Search the reports",
  });
  const onsubmit = (event) => {
    event.preventDefault();
    const { view, id, query } = currentRoute();
    const within =
      view === "documents" ? { document: id } : view === "search" ? query : { collection: query.collection };
    if (words.value.trim()) go(searchUrl({ ...within, q: words.value.trim() }));
  };
  const links = { Library: ["", "documents", "compare"], Trackers: ["trackers"] };
  const nav = h(
    "nav",
    { "aria-label": "Sections" },
    Object.entries(links).map(([name, [view]]) => h("a", { href: `#/${view}` }, name)),
  );
  const follow = () => {
    const { view, query } = currentRoute();
    for (const link of nav.children) link.ariaCurrent = links[link.textContent].includes(view) ? "page" : null;
    words.value = view === "search" ? (query.q ?? "") : "";
  };
  addEventListener("hashchange", follow);
  follow();
  shortcuts(undefined, { "/": () => words.focus(), "?": showShortcuts });
  return h(
    "header.top-bar",
    h("a.brand", { href: "#/" }, h("img", { src: "static/icon.svg", alt: "", width: 22, height: 22 }), "spangraph"),
    nav,
    h(
      "form.search-field",
      { role: "search", onsubmit },
      icon("search"),
      words,
      h("kbd", { "aria-hidden": "true" }, "/"),
    ),
    iconButton("keys", "Keyboard shortcuts", { onclick: showShortcuts }),
    apiKey.get() && button("Sign out", { class: "quiet", onclick: reporting(signOut) }),
  );
}
