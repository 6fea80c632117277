// A strip of a page around a span. Where its row label is too far off to fit, the page is folded between the two.

import { path, withQuery } from "../core/api.js";
import { clamp, fill, h, svg } from "../core/dom.js";
import { centre, pageSizes, pageSpans } from "../core/spans.js";
import { outline } from "./sheet.js";

// In heights of the span, so that small print and slides come out alike.
const WIDTH = 32;
const HEIGHT = 4.8;
const MARGIN = 1;
const PIXELS = 26;

const BEFORE = 0.75; // of a crop from a sentence, whose words before a figure say most about it
const LABELS = ["label", "section"];

const waitingToShow = new WeakMap();
const observer = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (!isIntersecting) continue;
      observer.unobserve(target);
      waitingToShow.get(target)();
    }
  },
  { rootMargin: "200px" },
);

/** Nothing is fetched until it comes into view. `kind` is the class of the span's outline. */
export function crop(span, kind) {
  const name = `Part of page ${span.page}`;
  const element = h("div.crop", { role: "img", "aria-label": name, style: { "aspect-ratio": WIDTH / HEIGHT } });
  const unavailable = () => fill(element, h("span.hint", "The page could not be drawn"));
  waitingToShow.set(element, () => draw(span, kind, unavailable).then((parts) => fill(element, parts), unavailable));
  observer.observe(element);
  return element;
}

async function draw(span, kind, onerror) {
  const inRow = span.role === "body" && span.cell;
  const [sizes, spans] = await Promise.all([
    pageSizes(span.document),
    inRow ? pageSpans(span.document, span.page) : [],
  ]);
  const page = sizes[span.page - 1];
  const unit = clamp(span.bbox[3] - span.bbox[1], 6, 40);
  const top = Math.max(centre(span.bbox)[1] - (HEIGHT * unit) / 2, 0);
  const bottom = Math.min(top + HEIGHT * unit, page.height);
  const bbox = [0, top, page.width, bottom].map((side) => side.toFixed(1)).join(",");
  const href = withQuery(path`v1/documents/${span.document}/pages/${span.page}.png`, {
    scale: (PIXELS / unit).toFixed(2),
    bbox,
  });
  const labels = spans.filter(
    ({ role, cell, bbox }) =>
      LABELS.includes(role) &&
      cell?.table === span.cell.table &&
      bbox[1] < bottom &&
      bbox[3] > top &&
      bbox[2] < span.bbox[0],
  );
  const picture = { href, y: top, width: page.width, height: bottom - top, preserveAspectRatio: "none", onerror };
  return windows(span, labels, unit, page.width).map(([left, width]) =>
    svg(
      "svg",
      { viewBox: `${left} ${top} ${width} ${HEIGHT * unit}`, style: { flex: `${width} 1 0` } },
      svg("image", picture),
      outline({ bbox: span.bbox, kind }),
    ),
  );
}

/** The `[left, width]` of each part of the strip to show. */
function windows({ bbox: [x0, , x1] }, labels, unit, pageWidth) {
  const [width, margin] = [WIDTH * unit, MARGIN * unit];
  const start = Math.min(x0, ...labels.map(({ bbox }) => bbox[0])) - margin;
  const end = x1 + margin;
  if (!labels.length) return [[Math.min(start, clamp(x1 - BEFORE * width, 0, pageWidth - width)), width]];
  if (end - start <= width) return [[start, width]];
  const figureWidth = clamp(x1 - x0 + 2 * margin, width / 5, width / 2);
  return [
    [start, width - figureWidth],
    [end - figureWidth, figureWidth],
  ];
}
