// Reviewing one point: the pick, what was found, and the report itself, in which a click offers another figure.

import { path } from "../core/api.js";
import { fill, h, latest } from "../core/dom.js";
import * as format from "../core/format.js";
import { isFigure } from "../core/spans.js";
import { button, iconButton } from "../parts/controls.js";
import { badge, badges, evidence, reading, restatement, source } from "../parts/figures.js";
import { load, note } from "../parts/notices.js";
import { crop } from "../viewer/crop.js";
import { markPoint } from "../viewer/marks.js";
import { openViewer } from "../viewer/open.js";
import { viewerControls } from "../viewer/toolbar.js";
import { needsReview, standing } from "./series.js";

export class Review {
  #series;
  #point;
  #candidate; // a span that the user has put forward in place of the match
  #viewer;
  #opened; // the id of the document in the viewer
  #details = h("div.review-details");
  #buttons = h("div.review-buttons");
  #bar = h("header.pane-bar");
  #pages = h("div.fill");
  #nextDocument;

  /** `decide(body)` saves a review of the point shown, or undoes it if given null. */
  constructor(trackerId, { decide, close }, signal) {
    Object.assign(this, { trackerId, decide, close });
    this.#nextDocument = latest(signal);
    const [side, pane] = [h("div.review-side", this.#details, this.#buttons), h("div.pane", this.#bar, this.#pages)];
    this.element = h("section.review", { "aria-label": "Review", hidden: true }, side, pane);
  }

  hide() {
    this.element.hidden = true;
    this.#point = null;
  }

  show(series, point) {
    if (point === this.#point) return;
    [this.#series, this.#point, this.#candidate] = [series, point, null];
    this.element.hidden = false;
    if (this.#opened !== point.document) this.#open(point.document);
    this.#draw();
    this.#mark();
  }

  /** Confirm what is shown: the candidate if there is one, or else the match. */
  accept() {
    if (this.#candidate) return this.decide({ review: "corrected", span: this.#candidate.id });
    if (this.#point?.match && !this.#point.review)
      return this.decide({ review: "confirmed", span: this.#point.match.id });
  }

  reject() {
    if (this.#point && this.#point.review !== "rejected") return this.decide({ review: "rejected" });
  }

  offerRunnerUp(index) {
    const span = this.#point?.alternatives[index]?.span;
    if (span) this.#offer(span);
  }

  focusPage() {
    this.#viewer?.element.focus();
  }

  #offer(span) {
    this.#candidate = span.id === this.#point.match?.id ? null : span;
    this.#draw();
    this.#mark();
  }

  #open(id) {
    const signal = this.#nextDocument();
    [this.#opened, this.#viewer] = [id, null];
    const highlighted = path`v1/trackers/${this.trackerId}/documents/${id}/highlighted.pdf`;
    const bar = (controls) =>
      fill(
        this.#bar,
        h("h2", source(id)),
        controls,
        iconButton("download", "Download this PDF with the matches highlighted", { href: highlighted, download: true }),
        iconButton("close", "Close the review", { onclick: this.close }),
      );
    bar();
    load(this.#pages, signal, "Opening…", async () => {
      this.#viewer = await openViewer(id, signal);
      this.#viewer.on("pick", (span) => this.#offer(span));
      bar(viewerControls(this.#viewer));
      this.#mark();
      return this.#viewer.element;
    });
  }

  #mark() {
    const [viewer, point, candidate] = [this.#viewer, this.#point, this.#candidate];
    if (!viewer || !point) return;
    markPoint(viewer, point);
    viewer.mark("selection", candidate ? [{ ...candidate, kind: "selected" }] : []);
    viewer.cursor = candidate ?? point.match ?? point.alternatives[0]?.span;
    viewer.reveal(viewer.cursor ?? { page: this.#series.span?.page ?? 1 });
  }

  #draw() {
    const [series, point, candidate] = [this.#series, this.#point, this.#candidate];
    const [pick, state] = [series.span, standing(series, point)];
    const beside = pick ?? undefined;
    const runnerUp = ({ span, confidence }, index) =>
      h(
        "button.runner-up",
        { "aria-pressed": String(span.id === candidate?.id), "data-key": span.id, onclick: () => this.#offer(span) },
        h("kbd", index + 1),
        h(
          "span.name",
          format.label(span),
          h("small", format.joined(isFigure(span) && format.period(span.period), `p. ${span.page}`)),
        ),
        h("span.numeric", span.text, h("small", format.confidence(confidence))),
      );
    const found = candidate
      ? [
          h("header", h("h3", "Your correction"), h("span.hint", "Not saved yet")),
          reading(candidate, { beside }),
          pick &&
            isFigure(pick) &&
            !isFigure(candidate) &&
            note("warning", "This is not a figure. Click the number itself."),
        ]
      : [
          h(
            "header",
            h("h3", needsReview(point) ? "Best guess" : "In this report"),
            state === point.status ? badges(point) : badge(state),
          ),
          point.match && reading(point.match, { beside, guess: needsReview(point) }),
          point.restatement && restatement(point.restatement),
          evidence(point),
          h(
            "p.hint",
            point.match ? "Wrong? Click the right figure on the page." : "If the report has it, click it on the page.",
          ),
        ];
    fill(
      this.#details,
      h("div.card.found", { class: candidate ? "candidate" : state, "aria-live": "polite" }, found),
      pick &&
        state !== "picked" &&
        h("div.card", h("header", source(pick.document), badge("picked")), crop(pick, "selected"), reading(pick)),
      point.alternatives.length > 0 && h("div", h("h3", "Runners-up"), point.alternatives.map(runnerUp)),
    );
    const canAccept = candidate || (point.match && !point.review);
    fill(
      this.#buttons,
      button(candidate ? "Use this figure" : "Confirm", {
        class: "primary",
        shortcut: "C",
        disabled: !canAccept,
        onclick: () => this.accept(),
      }),
      button("Not in this report", {
        shortcut: "X",
        disabled: point.review === "rejected",
        onclick: () => this.reject(),
      }),
      point.review && button("Undo", { shortcut: "U", onclick: () => this.decide(null) }),
    );
  }
}
