// The cards that a review is made from.

import { h } from "../core/dom.js";
import * as format from "../core/format.js";
import { isFigure } from "../core/spans.js";
import { badge, badges, evidence, headings, look, reading, restatement, source } from "../parts/figures.js";
import { note } from "../parts/notices.js";
import { crop } from "../viewer/crop.js";
import { basis, needsReview, standing } from "./series.js";

export function pointCard(series, point) {
  const [state, guess, { match }] = [standing(series, point), needsReview(point), point];
  const next = { picked: null, unavailable: series.notice };
  const advice = match ? "Wrong? Click the right figure on the page." : "If the report has it, click it on the page.";
  return h(
    "div.card",
    { class: look(point) },
    h(
      "header",
      h("h3", guess ? "Best guess" : "In this report"),
      state === point.status && state !== "unavailable" ? badges(point) : badge(state),
    ),
    match && [reading(match, { beside: basis(series), guess }), headings(match)],
    point.restatement && restatement(point.restatement),
    state === point.status && evidence(point),
    h("p.hint", state in next ? next[state] : advice),
  );
}

export function candidateCard(series, span) {
  const beside = basis(series) ?? span;
  return h(
    "div.card.candidate",
    h("header", h("h3", "Your correction"), h("span.hint", "Not saved yet")),
    reading(span, { beside }),
    headings(span),
    isFigure(beside) && !isFigure(span) && note("warning", "This is not a figure. Click the number itself."),
  );
}

export const pickCard = (span) =>
  h(
    "div.card",
    h("header", source(span.document), badge("picked")),
    crop(span, "selected"),
    reading(span),
    headings(span),
  );

export function runnerUp({ span, confidence }, index, chosen, onclick) {
  const where = format.joined(isFigure(span) && format.period(span.period), `p. ${span.page}`);
  return h(
    "button.runner-up",
    { "aria-pressed": String(chosen), "data-key": span.id, onclick },
    h("kbd", index + 1),
    h("span.name", format.joined(format.label(span), span.context.section), h("small", where)),
    h("span.numeric.name", span.text, h("small", format.confidence(confidence))),
  );
}
