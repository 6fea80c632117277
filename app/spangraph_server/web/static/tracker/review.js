// Reviewing one point: the pick, what was found, and the report itself, in which a click offers another figure.

import { path } from "../core/api.js";
import { fill, h, latest } from "../core/dom.js";

import { button, iconButton } from "../parts/controls.js";
import { source } from "../parts/figures.js";
import { load } from "../parts/notices.js";

import { markPoint } from "../viewer/marks.js";
import { openViewer } from "../viewer/open.js";
import { viewerControls } from "../viewer/toolbar.js";
import { candidateCard, pickCard, pointCard, runnerUp } from "./cards.js";
import { standing } from "./series.js";

export class Review {
  #series;
  #point;
  #candidate; // a span that the user has put forward in place of the match
  #viewer;
  #opened; // the id of the document in the viewer
  #details = h("div.review-details", { "aria-live": "polite" });
  #buttons = h("div.review-buttons");
  #bar = h("header.pane-bar");
  #pages = h("div.fill");
  #nextDocument;

  /** `decide(body)` saves a review of the point shown, or undoes it if given null. */
  constructor(trackerId, { decide, close }, signal) {
    Object.assign(this, { trackerId, decide, close });
    this.#nextDocument = latest(signal);
    const [side, pane] = [
      h("div.review-side", h("h2.visually-hidden", "This point"), this.#details, this.#buttons),
      h("div.pane", this.#bar, this.#pages),
    ];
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

  get #reviewable() {
    return this.#point != null && !["picked", "unavailable"].includes(standing(this.#series, this.#point));
  }

  /** The review that accepts what is shown: the candidate if there is one, or else the match. */
  get #acceptance() {
    if (!this.#reviewable) return null;
    if (this.#candidate) return { review: "corrected", span: this.#candidate.id };
    return this.#point.match && !this.#point.review ? { review: "confirmed", span: this.#point.match.id } : null;
  }

  accept() {
    if (this.#acceptance) this.decide(this.#acceptance);
  }

  reject() {
    if (this.#reviewable && this.#point.review !== "rejected") this.decide({ review: "rejected" });
  }

  offerRunnerUp(index) {
    const span = this.#point?.alternatives[index]?.span;
    if (span) this.#offer(span);
  }

  focusPage() {
    this.#viewer?.element.focus();
  }

  #offer(span) {
    if (!this.#reviewable) return;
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
    const runnerUps = point.alternatives.map((alternative, index) =>
      runnerUp(alternative, index, alternative.span.id === candidate?.id, () => this.#offer(alternative.span)),
    );
    fill(
      this.#details,
      candidate ? candidateCard(series, candidate) : pointCard(series, point),
      this.#reviewable && runnerUps.length > 0 && h("div", h("h3", "Runners-up"), runnerUps),
      this.#reviewable && series.span && pickCard(series.span),
    );
    this.#buttons.hidden = !this.#reviewable;
    const accept = { class: "primary", shortcut: "C", disabled: !this.#acceptance, onclick: () => this.accept() };
    const reject = { shortcut: "X", disabled: point.review === "rejected", onclick: () => this.reject() };
    fill(
      this.#buttons,
      button(candidate ? "Use this figure" : "Confirm", accept),
      button("Not in this report", reject),
      point.review && button("Undo", { shortcut: "U", onclick: () => this.decide(null) }),
    );
  }
}
