// How a figure and its standing are shown, wherever they appear.

import { h } from "../core/dom.js";
import * as format from "../core/format.js";
import { library } from "../core/library.js";
import { spanUrl } from "../core/routes.js";
import { isFigure } from "../core/spans.js";
import { crop } from "../viewer/crop.js";
import { icon } from "./icons.js";

// Each standing has a word and a shape as well as a colour.
const STANDINGS = {
  matched: ["check", "Matched"],
  uncertain: ["question", "Uncertain"],
  absent: ["dash", "Not found"],
  restated: ["restated", "Restated"],
  restates: ["restated", "Restates"],
  picked: ["pointer", "Your pick"],
  confirmed: ["check", "Confirmed"],
  corrected: ["edit", "Corrected"],
  unavailable: ["alert", "Unavailable"],
  rejected: ["dash", "Marked absent"],
};

export const standingName = (standing) => STANDINGS[standing][1];
export const standingIcon = (standing) => icon(STANDINGS[standing][0]);

export function badge(standing, confidence) {
  const sureness =
    confidence != null && h("span.sureness", { title: "Confidence" }, ` ${format.confidence(confidence)}`);
  return h("span.badge", { class: standing }, standingIcon(standing), standingName(standing), sureness);
}

/** Whether the point's own figure was restated, or only stands in a report that restates an earlier one. */
export const restatementRole = ({ match, restatement: { restated } }) =>
  match?.document === restated.document && match.id !== restated.id ? "restates" : "restated";

export const badges = (point) =>
  h("span.badges", point.restatement && badge(restatementRole(point)), badge(point.status, point.confidence));

/** A document's period and name. */
export function source(id) {
  const document = library.find(id);
  const issue = document && format.issue(document);
  return h("span.source", issue && h("strong", issue), h("span.name", { title: document?.name }, library.nameOf(id)));
}

/** A figure's scale and period. Where either is unknown, or is not that of `beside`, it stands out. */
export function facts(span, beside = span) {
  if (!isFigure(span)) return null;
  const fact = (text, known, same, warning) =>
    h("span.fact", { class: (!known && "unknown") || (!same && "differs"), title: !same && warning }, text);
  const [months, theirs] = [span.period?.months, beside.period?.months];
  const sameMeasure = format.measure(span) === format.measure(beside);
  return h(
    "span.facts",
    fact(format.measure(span), span.scale != null, sameMeasure, `The pick is in ${format.measure(beside)}`),
    fact(format.period(span.period), months != null, months === theirs, `The pick: ${format.periodLength(theirs)}`),
  );
}

/** A span's label and what it shows. A guess is never set like a settled figure. */
export function reading(span, { beside, guess } = {}) {
  const { section } = span.context;
  const name = format.label(span);
  if (!isFigure(span)) return h("div.reading", h("span.quote", { class: guess && "guess" }, span.text));
  const title = h(
    "span.label",
    { title: format.joined(section, name) },
    name,
    section && section !== name && h("small", ` ${section}`),
  );
  const value = h("span.value", { class: guess && "guess" }, format.figure(span), guess && " ?");
  return h("div.reading", title, value, facts(span, beside));
}

function shortName(id) {
  const document = library.find(id);
  const issue = document && format.issue(document);
  return issue ? `the ${issue} report` : library.nameOf(id);
}

export function restatement({ original, restated }) {
  const measures = [original, restated].map(format.measure);
  const shared = measures[0] === measures[1];
  const quoted = (span) => [
    h("strong", format.figure(span)),
    !shared && ` (${format.measure(span)})`,
    ` in ${shortName(span.document)}`,
  ];
  const text = [
    format.period(restated.period),
    shared && `, ${measures[0]}`,
    ": ",
    quoted(original),
    ", then ",
    quoted(restated),
    ".",
  ];
  return h("p.restatement", icon("restated"), h("span", text));
}

/** A column's heading is often out of sight on the page, so it is given in words. */
export const headings = (span) => h("p.hint.name", { title: format.headings(span) }, format.headings(span));

export function evidence(point) {
  const text = point.evidence.join(" · ");
  return text && h("p.evidence", { title: text }, text);
}

/** The class of a point's outline and card. Doubt comes before a restatement, and that before a plain match. */
export const look = (point) => (point.status === "matched" && point.restatement ? "restated" : point.status);

/** A search result: where it is, how it looks there, and what it says. */
export const hitCard = (span) =>
  h(
    "a.card",
    { href: spanUrl(span) },
    h("header", source(span.document), h("span.page-number", `p. ${span.page}`)),
    crop(span, "selected"),
    reading(span),
  );
