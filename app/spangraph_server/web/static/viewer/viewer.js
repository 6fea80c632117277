// A scrolling document. Only the pages in view and their neighbours exist, and spans are found by geometry, so the
// number of elements does not grow with the document.

import { clamp, h, pause } from "../core/dom.js";
import * as format from "../core/format.js";
import { centre, isFigure, neighbour, pageSpans } from "../core/spans.js";
import { reporting } from "../parts/notices.js";
import { drawGraph, drawReadingEdges, pageGraph } from "./graph.js";
import { outline, Sheet } from "./sheet.js";

const GAP = 16; // pixels around a page
const WIDEST = 1.6; // pixels a point, at which a page stops growing with its pane
const DELAYS = { jump: 0, visible: 60, flying: 150, nearby: 220 }; // ms before a page is fetched
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** Emits "press" and then "pick" with a span, "hover" with a span or null, and "page" with the page in view. */
export class Viewer extends EventTarget {
  page = 1;
  zoom = 1;
  cursor = null; // the span that the arrow keys move on from
  #sheets = new Map();
  #layers = new Map();
  #frames = [];
  #top = 0; // where it was last scrolled to
  #hovered = null;
  #graph = false;
  #wanted = null;
  #content = h("div.sheets");
  #announcer = h("div.visually-hidden", { "aria-live": "polite" });

  constructor(document, sizes, signal) {
    super();
    Object.assign(this, { id: document.id, sizes });
    const attributes = {
      tabindex: 0,
      role: "region",
      "aria-label": `Pages of ${document.name}`,
      "aria-description": "Enter goes to the first figure, the arrow keys move between spans, and Enter selects one",
      onscroll: () => this.#scrolled(),
      onpointermove: (event) => this.#hover(this.#sheetOf(event)?.spanUnder(event)),
      onpointerleave: () => this.#hover(null),
      onpointerdown: () => this.#hovered && this.emit("press", this.#hovered),
      onclick: reporting((event) => this.#click(event)),
      onkeydown: reporting((event) => this.#key(event)),
    };
    this.element = h("div.viewer", attributes, this.#content, this.#announcer);
    const observer = new ResizeObserver(() => this.#layOut());
    observer.observe(this.element);
    signal.addEventListener("abort", () => {
      observer.disconnect();
      this.#sheets.forEach((sheet) => sheet.remove());
    });
  }

  on(event, listener, signal) {
    this.addEventListener(event, ({ detail }) => listener(detail), { signal });
  }

  /** Replace the marks of one layer. */
  mark(layer, marks) {
    this.#layers.set(layer, marks);
    this.#sheets.forEach((sheet) => this.#drawLayer(sheet, layer));
  }

  /** Bring a page, or a box on it, into view. A box that is well in view already stays where it is. */
  reveal({ page, bbox }) {
    this.#wanted = this.#frames.length ? null : { page, bbox };
    if (this.#wanted) return this.#turnTo(clamp(page, 1, this.sizes.length)); // it has no size yet
    const frame = this.#frames[clamp(page, 1, this.sizes.length) - 1];
    const { element } = this;
    if (bbox) {
      const [x, y] = centre(bbox).map((side) => side * frame.scale);
      const within = (at, start, length) => at > start + 40 && at < start + length - 40;
      const [height, width] = [element.clientHeight, element.clientWidth];
      const above = y < 0.7 * height ? y + GAP : 0.5 * height; // with the page's top if that fits
      if (!within(frame.top + y, element.scrollTop, height)) element.scrollTop = frame.top + y - above;
      if (!within(frame.left + x, element.scrollLeft, width)) element.scrollLeft = frame.left + x - 0.7 * width;
    } else {
      element.scrollTop = frame.top - GAP;
    }
    this.#mount(DELAYS.jump);
  }

  setZoom(zoom) {
    const watched = this.cursor?.page === this.page && this.cursor;
    this.zoom = zoom;
    this.#layOut();
    if (watched) this.reveal(watched);
  }

  showGraph(shown) {
    this.#graph = shown;
    this.#sheets.forEach((sheet) => this.#drawGraph(sheet));
  }

  emit(event, detail) {
    this.dispatchEvent(new CustomEvent(event, { detail }));
  }

  /** At a zoom of 1 the usual page fills the pane, and a wider one is shrunk to fit. */
  #layOut() {
    const { element, sizes } = this;
    if (!element.clientWidth) return;
    const before = this.#frames[this.page - 1];
    const depth = before && (element.scrollTop - before.top) / before.height;
    const room = Math.max(element.clientWidth - 2 * GAP, 100);
    const usual = sizes.map(({ width }) => width).sort((a, b) => a - b)[sizes.length >> 1];
    const full = Math.max(room * this.zoom, room) + 2 * GAP;
    let top = GAP;
    this.#frames = sizes.map((size) => {
      const scale = Math.min(room / Math.max(size.width, usual), WIDEST) * this.zoom;
      const [width, height] = [Math.round(size.width * scale), Math.round(size.height * scale)];
      const frame = { left: Math.round((full - width) / 2), top, width, height, scale };
      top += height + GAP;
      return frame;
    });
    Object.assign(this.#content.style, { width: `${full}px`, height: `${top}px` });
    const after = this.#frames[this.page - 1];
    if (before) element.scrollTop = after.top + depth * after.height;
    element.scrollLeft = (full - element.clientWidth) / 2;
    this.#sheets.forEach((sheet, page) => sheet.place(this.#frames[page - 1], DELAYS.nearby));
    if (this.#wanted) this.reveal(this.#wanted);
    else this.#mount(DELAYS.jump);
  }

  /** A drag of the scroll bar passes hundreds of pages, so nothing is fetched until it slows. */
  #scrolled() {
    const { scrollTop, clientHeight } = this.element;
    const flying = Math.abs(scrollTop - this.#top) > clientHeight / 3;
    this.#mount();
    if (flying) this.#sheets.forEach((sheet) => sheet.postpone(DELAYS.flying));
  }

  #pageAt(y) {
    return Math.max(this.#frames.findLastIndex((frame) => frame.top <= y) + 1, 1);
  }

  #mount(delay = DELAYS.visible) {
    if (!this.#frames.length) return;
    const { scrollTop, clientHeight, scrollHeight } = this.element;
    this.#top = scrollTop;
    const [first, last] = [this.#pageAt(scrollTop + GAP), this.#pageAt(scrollTop + clientHeight)];
    for (const [page, sheet] of this.#sheets) {
      if (page >= first - 2 && page <= last + 2) continue;
      sheet.remove();
      this.#sheets.delete(page);
    }
    for (let page = Math.max(first - 1, 1); page <= Math.min(last + 1, this.sizes.length); page++) {
      if (this.#sheets.has(page)) continue;
      const sheet = new Sheet(this.id, this.sizes[page - 1]);
      this.#sheets.set(page, sheet);
      this.#content.append(sheet.element);
      sheet.place(this.#frames[page - 1], page >= first && page <= last ? delay : DELAYS.nearby);
      this.#drawGraph(sheet);
      for (const layer of this.#layers.keys()) this.#drawLayer(sheet, layer);
    }
    const atEnd = scrollTop > 0 && scrollTop + clientHeight >= scrollHeight - 1;
    const page = atEnd ? last : this.#pageAt(scrollTop + Math.min(clientHeight, this.#frames[first - 1].height) / 2);
    this.#turnTo(page);
  }

  #turnTo(page) {
    if (page !== this.page) this.emit("page", (this.page = page));
  }

  #drawLayer(sheet, layer) {
    const marks = this.#layers.get(layer).filter((mark) => mark.page === sheet.size.page);
    sheet.draw(layer, marks.map(outline));
  }

  async #drawGraph(sheet) {
    sheet.draw("graph", []);
    sheet.draw("edges", []);
    if (!this.#graph) return;
    await pause(DELAYS.visible);
    const graph = sheet.element.isConnected && (await pageGraph(this.id, sheet.size.page).catch(() => null));
    if (!graph || !this.#graph) return;
    sheet.graph = graph;
    sheet.draw("graph", drawGraph(graph));
    this.#drawEdges(sheet);
  }

  #drawEdges(sheet) {
    if (this.#graph && sheet.graph) sheet.draw("edges", drawReadingEdges(sheet.graph, this.#hovered ?? this.cursor));
  }

  #sheetOf(event) {
    return this.#sheets.get(Number(event.target.closest(".sheet")?.dataset.page));
  }

  #hover(span = null) {
    if (span?.id === this.#hovered?.id) return;
    this.#hovered = span;
    this.element.classList.toggle("pointing", Boolean(span));
    this.mark("hover", span ? [{ ...span, kind: "hover" }] : []);
    this.#sheets.forEach((sheet) => this.#drawEdges(sheet));
    this.emit("hover", span);
  }

  async #click(event) {
    const sheet = this.#sheetOf(event);
    if (!sheet || event.target.closest("button")) return;
    await sheet.loadSpans();
    this.cursor = sheet.spanUnder(event);
    if (this.cursor) this.emit("pick", this.cursor);
  }

  async #key(event) {
    if (event.target !== this.element || event.ctrlKey || event.metaKey || event.altKey) return;
    const direction = ARROWS[event.key];
    const from = this.cursor && this.#sheets.has(this.cursor.page) ? this.cursor : null;
    if (event.key === "Escape") {
      this.cursor = null;
      this.#hover(null);
    } else if (event.key === "Enter" && from) {
      this.emit("pick", from);
    } else if (event.key === "Enter") {
      const spans = await pageSpans(this.id, this.page);
      this.#moveTo(spans.find((span) => span.role === "body") ?? spans.find(isFigure) ?? spans[0]);
    } else if (direction && from) {
      event.preventDefault();
      const next = neighbour(await pageSpans(this.id, from.page), from, direction);
      const page = from.page + direction[1];
      const turns = !next && page !== from.page && page >= 1 && page <= this.sizes.length;
      const lines = turns ? (await pageSpans(this.id, page)).filter((span) => span.kind !== "figure") : [];
      this.#moveTo(next ?? lines.at(direction[1] > 0 ? 0 : -1));
    }
  }

  #moveTo(span) {
    if (!span) return;
    this.cursor = span;
    this.reveal(span);
    this.#hover(span);
    this.#announcer.textContent = format.joined(span.text, span.context.row, span.context.column);
  }
}
