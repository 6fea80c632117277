// A tracker as a table: a row for each pick and a column for each report.

import { clamp, h } from "../core/dom.js";
import * as format from "../core/format.js";
import { documentUrl, spanUrl } from "../core/routes.js";
import { isFigure } from "../core/spans.js";
import { iconButton } from "../parts/controls.js";
import { standingIcon, standingName } from "../parts/figures.js";
import { chart } from "./chart.js";
import { basis, decimals, standing, stated } from "./series.js";

const CELLS = 2400; // drawn at a time

export const rowsAtOnce = (tracker) => clamp(Math.floor(CELLS / tracker.documents.length), 5, 200);

const shortLength = (months) => (months == null ? "length ?" : months ? `${months} mo` : "balance");

function cell(series, point, places, attributes) {
  const { match, restatement } = point;
  const state = standing(series, point);
  const figure = stated(series, match);
  const text = figure ? format.number(figure.value, places) : (match?.text ?? standingName(state).toLowerCase());
  const months = match?.period?.months;
  const marks = [state !== "matched" && state !== "absent" && match && state, restatement && "restated"].filter(
    Boolean,
  );
  const about = [
    figure && format.period(match.period),
    figure?.own,
    match && standingName(state),
    restatement && "Restated",
  ];
  return h(
    "td.point",
    {
      class: [state, restatement && "has-restatement"],
      title: format.joined(...about),
      "aria-label": format.joined(text, ...about),
      ...attributes,
    },
    h(
      "span.value",
      { class: [state === "uncertain" && "guess", !figure && "words"] },
      text,
      state === "uncertain" && " ?",
    ),
    match &&
      h(
        "small",
        marks
          .filter((mark) => mark !== "uncertain")
          .map((mark) => h("span.sign", { class: mark }, standingIcon(mark), mark === "restated" && "restated")),
        figure?.own && h("span.fact.unknown", figure.own),
        figure && h("span", { class: months !== basis(series).period?.months && "other-length" }, shortLength(months)),
      ),
  );
}

function rowHeading(series, { rename, remove }) {
  const span = basis(series);
  const name = series.span
    ? h("a", { href: spanUrl(series.span), title: series.label, tabindex: -1 }, series.label)
    : series.label;
  return h(
    "th.pick",
    { scope: "row" },
    h(
      "div",
      h("span.name", name, h("small", format.joined(span && isFigure(span) && format.measure(span), series.qualifier))),
      iconButton("edit", `Rename ${series.label}`, { onclick: () => rename(series) }),
      iconButton("trash", `Remove ${series.label}`, { onclick: () => remove(series) }),
    ),
    series.notice && h("p.refusal", series.notice),
  );
}

const columnHeading = (document) =>
  h(
    "th.report",
    { scope: "col" },
    h(
      "a",
      { href: documentUrl(document.id), title: document.name },
      h("strong", format.issue(document) ?? "Undated"),
      h("small", document.name),
    ),
  );

/** Rows from `start`. Cells have `data-row` and `data-column`, and the caller gives one of them the tab stop. */
export function grid(tracker, start, actions) {
  const row = (series, offset) => {
    const places = decimals(series);
    const at = (column) => ({
      "data-row": start + offset,
      "data-column": column,
      "data-key": `${series.id} ${column}`,
      tabindex: -1,
    });
    return h(
      "tr",
      rowHeading(series, actions),
      h("td.trend", chart(series)),
      series.points.map((point, column) => cell(series, point, places, at(column))),
    );
  };
  const head = h(
    "tr",
    h("th.pick", { scope: "col" }, "Figure"),
    h("th.trend", { scope: "col" }, "Trend"),
    tracker.documents.map(columnHeading),
  );
  const rows = tracker.series.slice(start, start + rowsAtOnce(tracker)).map(row);
  return h("table.grid", { role: "grid", "aria-label": tracker.name }, h("thead", head), h("tbody", rows));
}

export function legend() {
  const sign = (mark) => h("span", h("span.sign", { class: mark }, standingIcon(mark)), standingName(mark));
  return h(
    "p.legend",
    h("span", h("span.value.guess", "123 ?"), "Uncertain"),
    ["restated", "picked", "confirmed", "corrected"].map(sign),
    h("span", h("span.other-length", "12 mo"), "Not the pick's length of period"),
  );
}
