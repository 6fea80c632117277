// Searching by words.

import { post } from "../core/api.js";
import { h } from "../core/dom.js";
import { library } from "../core/library.js";
import { go, searchUrl } from "../core/routes.js";
import { button, collectionChoices, segmented, select } from "../parts/controls.js";
import { hitCard } from "../parts/figures.js";
import { empty, load } from "../parts/notices.js";

const HITS = 30;
const KINDS = { "": null, tables: ["cell"], text: ["text", "figure"] };

export function searchView({ query }, signal) {
  const { q: text, collection, document } = query;
  if (!text?.trim())
    return {
      title: "Search",
      element: empty(
        "search",
        "Search the reports",
        "Type a few words in the field above, such as a row's label and a year.",
      ),
    };
  const kind = Object.hasOwn(KINDS, query.kind) ? query.kind : "";
  const change = (changes) => go(searchUrl({ ...query, ...changes }));
  const own = `/${document}`; // no collection's name has a slash
  const scopes = [
    ...(document ? [[own, library.nameOf(document)]] : []),
    ["", "All documents"],
    ...collectionChoices(),
  ];
  const results = h("div");
  load(results, signal, "Searching…", async () => {
    if (!library.ready().length)
      return empty(
        "file",
        "Nothing to search yet",
        "Add some PDFs first.",
        button("Go to the library", { href: "#/" }),
      );
    const within = document
      ? { documents: [document] }
      : { collection: collection || null, per_document: query.each ? 1 : null };
    const { hits } = await post(
      "v1/search",
      { text, kinds: KINDS[kind], k: Math.min(HITS, library.limits.max_k), ...within },
      signal,
    );
    if (!hits.length) return empty("search", "Nothing found", "Look in all documents, or in both tables and text.");
    return h(
      "div.hits",
      hits.map(({ span }) => hitCard(span)),
    );
  });
  const each = h("input", {
    type: "checkbox",
    "data-key": "each",
    checked: Boolean(query.each),
    onchange: () => change({ each: each.checked ? 1 : null }),
  });
  const header = h(
    "header.view-header",
    h(
      "div",
      h("h1", `“${text}”`),
      h("p.muted", "The nearest spans, best first. Search always answers, so check the label and the period."),
    ),
    h(
      "div.actions",
      !document && h("label.check", each, "One from each report"),
      segmented(
        "Kind of span",
        [
          ["", "All"],
          ["tables", "Tables"],
          ["text", "Text"],
        ],
        kind,
        (kind) => change({ kind }),
      ),
      select("Where to look", scopes, document ? own : (collection ?? ""), (collection) =>
        change({ collection, document: null }),
      ),
    ),
  );
  return { title: text, element: h("div.scroller", h("div.content", header, results)) };
}
