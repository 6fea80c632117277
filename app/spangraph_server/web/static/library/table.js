// The list of documents: filtered, sorted and shown a hundred at a time.

import { clamp, fill, h } from "../core/dom.js";
import * as format from "../core/format.js";
import { byName, byTime, isPending, library } from "../core/library.js";
import { amendRoute, currentRoute, documentUrl, libraryUrl } from "../core/routes.js";
import { button, pager } from "../parts/controls.js";

import { icon } from "../parts/icons.js";
import { empty, reporting } from "../parts/notices.js";
import { addToCollection, deleteDocuments, removeFromCollection } from "./actions.js";

const ROWS = 100;
const ORDERS = {
  name: byName,
  period: byTime,
  pages: (a, b) => a.pages - b.pages,
  added: (a, b) => a.created.localeCompare(b.created) || byName(b, a),
};

function status(document) {
  if (document.error) return h("span.state.failed", icon("alert"), "Failed");
  if (document.status === "queued" && !document.progress) return h("span.state", "Waiting");
  if (isPending(document)) {
    return h(
      "span.state",
      h("progress", { value: document.progress, "aria-label": `Reading ${document.name}` }),
      "Reading",
    );
  }
  const unread = document.unread_pages;
  if (!unread.length) return h("span.state.ready", icon("check"), "Ready");
  return h(
    "span.state.partial",
    { title: `Pages ${unread.join(", ")}` },
    icon("alert"),
    `${format.count(unread.length, "page")} unread`,
  );
}

function cells(document) {
  const name =
    document.status === "ready"
      ? h("a", { href: documentUrl(document.id), "data-key": document.id }, document.name)
      : document.name;
  const issue = format.issue(document);
  const end = document.period_end && format.day(document.period_end);
  return [
    h(
      "th.document",
      { scope: "row" },
      name,

      document.error && h("p.refusal", document.error.detail),
    ),
    h("td", issue, end && end !== issue && h("small", ` ${end}`)),
    h("td.numeric", format.number(document.pages)),
    h(
      "td.chips",
      document.collections.map((name) => h("a.chip", { href: libraryUrl(name) }, name)),
    ),
    h("td.muted", format.day(document.created)),
    h("td", status(document)),
  ];
}

/** Gives the elements and a function that draws them again. */
export function documentTable(collection) {
  const chosen = new Set();
  const amend = (changes) => (amendRoute(changes), draw());
  const filter = h("input", {
    type: "search",
    placeholder: "Filter by name or period",
    "aria-label": "Filter by name or period",
    value: currentRoute().query.filter,
    oninput: () => amend({ filter: filter.value, from: null }),
  });
  const [actions, list] = [h("div.actions"), h("div")];

  function checkbox(name, documents) {
    const marked = documents.filter(({ id }) => chosen.has(id)).length;
    const onchange = ({ target }) => {
      documents.forEach(({ id }) => (target.checked ? chosen.add(id) : chosen.delete(id)));
      draw();
    };
    const state = { checked: marked === documents.length, indeterminate: marked > 0 && marked < documents.length };
    return h("input", {
      type: "checkbox",
      "aria-label": name,
      "data-key": `${name} ${documents[0].id}`,
      onchange,
      ...state,
    });
  }

  function drawActions(documents) {
    const action = (text, change, options) =>
      button(text, { onclick: reporting(() => change(documents, collection)), ...options });
    fill(
      actions,
      documents.length > 0 && [
        h("span.muted", `${format.number(documents.length)} selected`),
        action("Add to collection", addToCollection, { icon: "folder" }),
        collection && action("Remove from collection", removeFromCollection),
        action("Delete", deleteDocuments, { icon: "trash" }),
      ],
    );
  }

  function draw() {
    const { sort = "-added", from } = currentRoute().query;
    const [key, sign] = sort.startsWith("-") ? [sort.slice(1), -1] : [sort, 1];
    const order = Object.hasOwn(ORDERS, key) ? ORDERS[key] : byName;
    const words = filter.value.toLowerCase().split(/\s+/);
    const passes = (document) =>
      words.every((word) => `${document.name} ${format.issue(document) ?? ""}`.toLowerCase().includes(word));
    const documents = library
      .within(collection)
      .filter(passes)
      .sort((a, b) => sign * order(a, b));
    drawActions(documents.filter(({ id }) => chosen.has(id)));
    if (!documents.length)
      return fill(
        list,
        empty(
          "search",
          "No document has such a name",
          "Try fewer words, or search inside the reports from the top of the page.",
        ),
      );

    const start = ROWS * Math.floor(clamp(Number(from) || 0, 0, documents.length - 1) / ROWS);
    const heading = (name, kind) => {
      const own = name.toLowerCase();
      const sorted = key === own && (sign > 0 ? "ascending" : "descending");
      const onclick = () => amend({ sort: sorted === "ascending" ? `-${own}` : own, from: null });
      return h(
        "th",
        { scope: "col", class: kind, "aria-sort": sorted },
        h("button.sort", { onclick, "data-key": own }, name),
      );
    };
    const head = h(
      "tr",
      h("td.choose", checkbox("Select all", documents)),
      [heading("Name"), heading("Period"), heading("Pages", "numeric"), h("th", { scope: "col" }, "Collections")],
      [heading("Added"), h("th", { scope: "col" }, "Status")],
    );
    const row = (document) => h("tr", h("td.choose", checkbox(`Select ${document.name}`, [document])), cells(document));
    const table = h("table.list", h("thead", head), h("tbody", documents.slice(start, start + ROWS).map(row)));
    fill(
      list,
      h("div.frame", table),
      pager(start, ROWS, documents.length, (from) => amend({ from })),
    );
  }

  return { element: h("div.stack", h("div.list-tools", filter, actions), list), draw };
}
