// The library: collections at the side, and the documents of the one that is open.

import { post, Problem } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import * as format from "../core/format.js";
import { isPending, isSample, library } from "../core/library.js";
import { documentUrl, libraryUrl } from "../core/routes.js";
import { button, iconButton } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { empty, reporting } from "../parts/notices.js";
import { deleteCollection, deleteSamples, newCollection, renameCollection } from "./actions.js";
import { documentTable } from "./table.js";
import { addButton } from "./uploads.js";

const SAMPLE_PAGE = 3; // the income statement
const STEPS = [
  ["pointer", "Point at a figure", "Open a report and click any number, in a table or a sentence."],
  ["search", "See it in the others", "Each match comes with its place on the page and a confidence."],
  ["series", "Track and export", "Review the uncertain points, then download a workbook."],
];

function welcome() {
  const loadSamples = async ({ currentTarget }) => {
    currentTarget.disabled = true;
    await post("v1/samples").finally(() => (currentTarget.disabled = false));
    await library.refresh();
  };
  const step = ([name, title, text]) => h("li", icon(name), h("h2", title), h("p", text));
  return h(
    "div.welcome",
    h("h1", "Find the same figure in every report"),
    h(
      "div.drop-zone",
      icon("file"),
      h("p", "Drop PDFs or a folder here. Two or more issues of one report work best."),
      h(
        "div.actions",
        addButton(null, { class: "primary" }),
        button("Try the sample reports", { onclick: reporting(loadSamples) }),
      ),
      h("p.hint", "The samples are generated, and their companies do not exist."),
    ),
    h("ol.steps", STEPS.map(step)),
  );
}

function samplesNotice(documents) {
  const samples = documents.filter(isSample);
  if (!samples.length) return null;
  const href = documentUrl((samples[1] ?? samples[0]).id, { page: SAMPLE_PAGE });
  return h(
    "div.samples",
    h("p", h("strong", "Sample reports. "), "They are generated, and their companies do not exist."),
    button("Remove the samples", { class: "quiet", onclick: reporting(deleteSamples) }),
    button("Open one and click a figure", { href, icon: "pointer" }),
  );
}

function sidebar(open) {
  const link = (collection, text, count) =>
    h(
      "a",
      {
        href: libraryUrl(collection),
        "aria-current": collection === open && "page",
        "data-key": `in ${collection}`,
        title: text,
      },
      icon(collection ? "folder" : "file"),
      h("span.name", text),
      h("span.count", format.number(count)),
    );
  return [
    link(undefined, "All documents", library.documents.length),
    h("header", h("h2", "Collections"), iconButton("plus", "New collection", { onclick: newCollection })),
    library.collections.map(({ name, document_count }) => link(name, name, document_count)),
    !library.collections.length && h("p.hint", "Group each company's reports, so that matches keep to that company."),
  ];
}

export async function libraryView({ query }, signal) {
  const collection = query.collection || undefined;
  await library.refresh();
  if (collection && !library.collections.some(({ name }) => name === collection)) {
    throw new Problem("not_found", `There is no collection named ${collection}. It may have been renamed.`);
  }
  const title = collection ?? "All documents";
  const [nav, summary, table] = [
    h("nav.sidebar", { "aria-label": "Collections" }),
    h("p.muted"),
    documentTable(collection),
  ];
  const tools = collection && [
    iconButton("edit", "Rename collection", { onclick: () => renameCollection(collection) }),
    iconButton("trash", "Delete collection", { onclick: () => deleteCollection(collection) }),
  ];
  const notice = h("div.optional");
  const nothing = empty(
    "upload",
    "Nothing here yet",
    "Drop PDFs here, or select some under All documents and add them.",
  );
  const header = h(
    "header.view-header",
    h("div", h("h1", title), summary),
    h("div.actions", tools, addButton(collection, { class: "primary" })),
  );
  const filled = h("div.library", nav, h("div.scroller", h("div.content", header, notice, table.element, nothing)));
  const [element, first] = [h("div.fill"), welcome()];

  function draw() {
    const shown = library.documents.length || library.collections.length ? filled : first;
    if (element.firstChild !== shown) fill(element, shown);
    const documents = library.within(collection);
    const pages = documents.reduce((sum, document) => sum + document.pages, 0);
    const pending = documents.filter(isPending).length;
    const counts = [format.count(documents.length, "document"), format.count(pages, "page")];
    summary.textContent = format.joined(...counts, pending && `${format.number(pending)} being read`);
    [table.element.hidden, nothing.hidden] = [!documents.length, documents.length > 0];
    fill(nav, sidebar(collection));
    fill(notice, samplesNotice(documents));
    table.draw();
  }

  // Rows that were replaced between press and release would lose the click.
  const drawWhenIdle = () => (element.matches(":active") ? setTimeout(drawWhenIdle, 100) : draw());
  library.watch("change", signal, drawWhenIdle);
  draw();
  return { title, element, collection };
}
