// The panel that shows the selected span's counterparts.

import { h } from "../core/dom.js";
import * as format from "../core/format.js";
import { isPending, library } from "../core/library.js";
import { compareUrl, documentUrl, placeQuery } from "../core/routes.js";
import { tables } from "../core/spans.js";
import { addButton } from "../library/uploads.js";
import { button, collectionChoices, select } from "../parts/controls.js";
import { badges, evidence, look, reading, restatement, source } from "../parts/figures.js";
import { icon } from "../parts/icons.js";
import { empty, note } from "../parts/notices.js";
import { crop } from "../viewer/crop.js";
import { BATCH, collectionOf, counterparts, EVERYWHERE, othersIn, scopeOf } from "./counterparts.js";

const FEWEST_FIGURES = 4; // in a table worth listing; smaller ones are mostly addresses and page numbers

function pointCard(span, point, scope) {
  const { match, status } = point;
  return h(
    "a.card",
    { class: look(point), href: compareUrl(span, point.document, { in: scope }), "data-key": point.document },
    h("header", source(point.document), badges(point)),
    match && [crop(match, look(point)), reading(match, { beside: span, guess: status === "uncertain" })],
    point.restatement && restatement(point.restatement),
    h(
      "footer",
      evidence(point),
      h("span.page-number", match && `p. ${match.page}`, h("span.invitation", "Side by side"), icon("right")),
    ),
  );
}

function tally(points) {
  const count = (status, words) => {
    const found = points.filter((point) => point.status === status).length;
    return found > 0 && `${found} ${words}`;
  };
  const restated = points.filter((point) => point.restatement).length;
  return format.joined(
    count("matched", "matched"),
    restated > 0 && format.count(restated, "restatement"),
    count("uncertain", "uncertain"),
    count("absent", "not found"),
  );
}

/** With nothing selected, the document's tables are the quickest way to a figure. */
async function tableList(id) {
  const link = (table) =>
    h(
      "a",
      { href: documentUrl(id, placeQuery(table)) },
      h(
        "span.name",
        table.title ?? "Untitled table",
        h("small", format.joined(table.first_row, format.count(table.figures, "figure"))),
      ),
      h("span.page-number", `p. ${table.page}`),
    );
  const found = (await tables(id)).filter((table) => table.figures >= FEWEST_FIGURES);
  return [
    empty("pointer", "Click a figure", "Its counterparts in your other reports will appear here."),
    found.length > 0 &&
      h("nav.outline", { "aria-label": "Tables" }, h("h3", "Tables in this document"), found.map(link)),
  ];
}

export async function matchesPanel({ id, span, query, amend }) {
  if (!span) return tableList(id);
  const scope = scopeOf(id, query.in);
  const [limit, others] = [Math.max(Math.floor(query.limit) || 0, BATCH), othersIn(scope, id).length];
  const points = await counterparts(span, scope, limit);
  const choices = [[EVERYWHERE, "All documents"], ...collectionChoices()];
  const chooser =
    library.collections.length > 0 &&
    select("Where to look", choices, scope, (choice) => amend({ in: choice, limit: null }));
  const [partial, pending] = [points.length < others, library.within(collectionOf(scope)).filter(isPending).length];
  const more = button("Show more", { onclick: () => amend({ limit: limit + BATCH }) });
  return [
    h("div.panel-tools.pinned", h("span.muted", { role: "status" }, tally(points)), chooser),
    partial &&
      h(
        "p.hint",
        `The ${points.length} most alike of ${format.count(others, "document")}. A collection keeps matches to one company.`,
      ),
    pending > 0 && note("info", `${format.count(pending, "more report is", "more reports are")} still being read.`),
    points.map((point) => pointCard(span, point, query.in)),
    !others &&
      !pending &&
      empty(
        "file",
        "Nothing to compare with",
        "Add another issue of this report, and its figure will appear here.",
        addButton(collectionOf(scope)),
      ),
    partial && more,
  ];
}
