// Drawing a page's graph: every span with its four neighbours, and the reading edges of one span.

import { cached, get, path } from "../core/api.js";
import { h, svg } from "../core/dom.js";
import { centre, pageSpans } from "../core/spans.js";
import { outline } from "./sheet.js";

const SIDES = ["left", "up", "right", "down"]; // in the order of a box's sides
const ROLES = {
  body: "Figure",
  label: "Row label",
  heading: "Heading",
  section: "Section",
  title: "Title",
  prose: "Prose",
};

/** The spans of a page, and those of its edges that stay on it. */
export const pageGraph = cached(12, async (id, page) => {
  const [spans, { edges }] = await Promise.all([
    pageSpans(id, page),
    get(path`v1/documents/${id}/pages/${page}/edges`),
  ]);
  const byId = new Map(spans.map((span) => [span.id, span]));
  const joined = edges.map(({ source, target, kind }) => ({ from: byId.get(source), to: byId.get(target), kind }));
  return { spans, edges: joined.filter(({ from, to }) => from && to) };
});

/** From side to facing side: straight where the boxes are in line. */
function segment({ from, to, kind }) {
  const side = SIDES.indexOf(kind);
  const across = 1 - (side % 2);
  const low = Math.max(from.bbox[across], to.bbox[across]);
  const high = Math.min(from.bbox[across + 2], to.bbox[across + 2]);
  const point = ({ bbox }, at) => {
    const offset = low < high ? (low + high) / 2 : centre(bbox)[across];
    return across ? [bbox[at], offset] : [offset, bbox[at]];
  };
  return `M${point(from, side)}L${point(to, (side + 2) % 4)}`;
}

export function drawGraph({ spans, edges }) {
  const lines = edges.filter(({ kind }) => SIDES.includes(kind)).map(segment);
  const boxes = spans.map(({ bbox, role }) => outline({ bbox, kind: ["role", role] }));
  return svg("g", svg("path.neighbours", { d: lines.join("") }), boxes);
}

export function drawReadingEdges({ edges }, span) {
  const kinds = new Map();
  for (const { from, to, kind } of edges) {
    if (from.id === span?.id && !SIDES.includes(kind) && !kinds.has(to)) kinds.set(to, kind.replaceAll("_", " "));
  }
  return [...kinds].map(([{ bbox }, kind]) => {
    const [x, y] = centre(span.bbox);
    const [toX, toY] = [Math.min(Math.max(x, bbox[0]), bbox[2]), centre(bbox)[1]];
    const bend = [(x + toX) / 2 - (toY - y) / 6, (y + toY) / 2 + (toX - x) / 10];
    const curve = svg("path", { d: `M${x},${y}Q${bend} ${toX},${toY}` });
    return svg("g.reading-edge", curve, outline({ bbox, kind: "read", tag: kind }));
  });
}

export const graphLegend = () =>
  h(
    "div.graph-legend",
    Object.entries(ROLES).map(([role, name]) => h("span", h("i.swatch.role", { class: role }), name)),
    h("span.hint", "Point at a span to see what it reads"),
  );
