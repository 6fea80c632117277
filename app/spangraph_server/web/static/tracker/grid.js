// A tracker as a table: a row for each pick and a column for each report.

import { clamp, h } from "../core/dom.js";
import * as format from "../core/format.js";
import { documentUrl, spanUrl } from "../core/routes.js";
import { isFigure } from "../core/spans.js";
import { iconButton } from "../parts/controls.js";
import { restatementRole, standingIcon, standingName } from "../parts/figures.js";
import { chart } from "./chart.js";
import { basis, decimals, standing, stated } from "./series.js";

const CELLS = 2400; // drawn at a time

export const rowsAtOnce = (tracker) => clamp(Math.floor(CELLS / tracker.documents.length), 5, 200);

const shortLength = (months) => (months == null ? "length ?" : months ? `${months} mo` : "balance");

const SIGNED = ["picked", "confirmed", "corrected"];

const sign = (mark) =>
  h("span.sign", { class: mark, role: "img", "aria-label": standingName(mark) }, standingIcon(mark));

function cell(series, point, places, attributes) {
  const { match } = point;
  const [state, figure] = [standing(series, point), stated(series, match)];
  const [guess, role] = [state === "uncertain", point.restatement && restatementRole(point)];
  const text = figure
    ? format.number(figure.value, figure.own ? 0 : places)
    : (match?.text ?? standingName(state).toLowerCase());
  const months = match?.period?.months;
  const sureness = state === point.status && state !== "unavailable" ? ` ${format.confidence(point.confidence)}` : "";
  const title = format.joined(standingName(state) + sureness, figure && format.period(match.period));
  const notes = [
    SIGNED.includes(state) && sign(state),
    role && h("span.sign", { class: role }, standingIcon(role), role),
    figure?.own && h("span.fact.unknown", figure.own),
    figure && h("span", { class: months !== basis(series).period?.months && "other-length" }, shortLength(months)),
  ];
  return h(
    "td.point",
    { class: [state, role && "has-restatement"], title, ...attributes },
    h("span.value", { class: [guess && "guess", !figure && "words"] }, text, guess && " ?"),
    match && h("small", notes),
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

/** A report is told by its period's last day, or by its name where another report has the same. */
function columnHeading(document, _, documents) {
  const end = document.period_end;
  const alone = end && documents.every((other) => other === document || other.period_end !== end);
  const issue = format.issue(document) ?? "Undated";
  const detail = alone && format.day(end) !== issue ? format.day(end) : document.name;
  return h(
    "th.report",
    { scope: "col" },
    h("a", { href: documentUrl(document.id), title: document.name }, h("strong", issue), h("small", detail)),
  );
}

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
  const key = (mark) => h("span", sign(mark), standingName(mark));
  return h(
    "p.legend",
    h("span", h("span.value.guess", "123 ?"), "Uncertain"),
    ["restated", ...SIGNED].map(key),
    h("span", h("span.other-length", "12 mo"), "Not the pick's length of period"),
  );
}
