// One page in view: its picture, and over it a drawing in the page's own points, which zooms without being redrawn.

import { path, withQuery } from "../core/api.js";
import { fill, h, svg } from "../core/dom.js";
import { library } from "../core/library.js";
import { pageSpans, spanAt } from "../core/spans.js";
import { button } from "../parts/controls.js";

const PADDING = 1.5; // points between a span and its outline

/** A mark is `{ page, bbox, kind, style, tag }`: `kind` is a class, and `tag` a few characters beside the box. */
export function outline({ bbox: [x0, top, x1, bottom], kind, style, tag }) {
  const box = { x: x0 - PADDING, y: top - PADDING / 2, width: x1 - x0 + 2 * PADDING, height: bottom - top + PADDING };
  const text = tag && svg("text", { x: x1 + 2.5 * PADDING, y: (top + bottom) / 2 }, tag);
  return svg("g.mark", { class: kind, style }, svg("rect", { ...box, rx: 1.5 }), text);
}

export class Sheet {
  spans = null;
  #id;
  #image = h("img", { alt: "", draggable: "false" });
  #layers = new Map();
  #drawing;
  #status;
  #scale = 0;
  #timer;
  #reading;

  constructor(id, size) {
    this.#id = id;
    this.size = size;
    this.#drawing = svg("svg", { viewBox: `0 0 ${size.width} ${size.height}`, "aria-hidden": "true" });
    this.#status = h("div.sheet-status", `Page ${size.page}`);
    const unread = library.find(id)?.unread_pages.includes(size.page);
    const warning = unread && h("p.unread", "Some of this page could not be read, so its figures cannot be matched.");
    const attributes = { role: "group", "aria-label": `Page ${size.page}`, "data-page": size.page };
    this.element = h("div.sheet", attributes, this.#status, this.#image, this.#drawing, warning);
    this.#image.addEventListener("load", async () => {
      await this.#reading; // so that whatever can be seen can be pointed at
      this.element.classList.add("drawn");
    });
    this.#image.addEventListener("error", () => this.#failed());
  }

  /** It loads after `delay`, so that a page which is only scrolled past costs the server nothing. */
  place({ left, top, width, height }, delay) {
    Object.assign(this.element.style, {
      left: `${left}px`,
      top: `${top}px`,
      width: `${width}px`,
      height: `${height}px`,
    });
    const largest = Math.sqrt((library.limits.max_picture_megapixels * 1e6) / (this.size.width * this.size.height));
    const sharp = Math.ceil((2 * devicePixelRatio * width) / this.size.width) / 2; // in steps, which caches can reuse
    const scale = Math.min(sharp, Math.floor(largest * 99) / 100, 8);
    if (scale <= this.#scale) return;
    this.#scale = scale;
    this.#loadIn(delay);
  }

  /** Put off a load that has not begun. */
  postpone(delay) {
    if (this.#timer) this.#loadIn(delay);
  }

  #loadIn(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#load(), delay);
  }

  async loadSpans() {
    return (this.spans ??= await pageSpans(this.#id, this.size.page));
  }

  #load() {
    this.#timer = null;
    this.#image.src = withQuery(path`v1/documents/${this.#id}/pages/${this.size.page}.png`, { scale: this.#scale });
    this.#reading = this.loadSpans().catch(() => {}); // a click asks again, and reports the failure
  }

  #failed() {
    this.element.classList.remove("drawn");
    const retry = button("Try again", { onclick: () => this.#load() });
    fill(this.#status, `Page ${this.size.page} could not be drawn.`, retry);
  }

  spanUnder({ clientX, clientY }) {
    const { left, top, width } = this.element.getBoundingClientRect();
    const points = this.size.width / width;
    return spanAt(this.spans ?? [], (clientX - left) * points, (clientY - top) * points);
  }

  draw(layer, shapes) {
    if (!this.#layers.has(layer))
      this.#layers.set(layer, this.#drawing.appendChild(svg("g", { class: `layer-${layer}` })));
    fill(this.#layers.get(layer), shapes);
  }

  remove() {
    clearTimeout(this.#timer);
    this.#image.removeAttribute("src"); // ends its request
    this.element.remove();
  }
}
