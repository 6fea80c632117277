// The t-SNE map. A span has the same colour on the map as on the page, and pointing at either lights up the other.

import { get, path } from "../core/api.js";
import { fill, h, svg } from "../core/dom.js";
import * as format from "../core/format.js";
import { least } from "../core/spans.js";
import { segmented, select } from "../parts/controls.js";
import { load, empty, note } from "../parts/notices.js";

const SIZE = 400;
const INSET = 18;
const REACH = 14; // of the pointer, in the map's units
const SETTLE_MS = 300; // on a page, before its map is asked for
const LEGEND = 12;

const GROUPS = {
  section: ({ context }) => context.section ?? context.title,
  row: ({ context }) => context.row,
  column: ({ context }) => context.column,
  table: ({ context }) => context.title,
  role: ({ role }) => role,
};
// By column, as in the paper.
const SHAPES = [
  "M-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0",
  "M-.9-.9h1.8v1.8h-1.8z",
  "M0-1.15 1.15.9h-2.3z",
  "M0-1.25 1.25 0 0 1.25-1.25 0z",
  "M0 1.15 1.15-.9h-2.3z",
];

/** Steps of the golden angle keep the hues of neighbouring groups far apart, however many there are. */
const colour = (index) =>
  index < 0 ? "#9aa1ad" : `oklch(${index % 2 ? 0.7 : 0.58} 0.16 ${(258 + 137.5 * index) % 360})`;

function plot({ points, total, sampled }, groupOf, { viewer, signal, selected, select: selectSpan }) {
  const members = Map.groupBy(points, ({ span }) => groupOf(span));
  const groups = [...members.keys()].filter(Boolean);
  if (groups.length > LEGEND) groups.sort((a, b) => members.get(b).length - members.get(a).length);
  const radius = points.length > 400 ? 2.8 : 4.2;
  const dots = points.map(({ span, x, y }) => {
    const [left, top] = [x, y].map((share) => INSET + share * (SIZE - 2 * INSET));
    return { span, left, top, fill: colour(groups.indexOf(groupOf(span))) };
  });
  const shape = ({ span, left, top, fill }) =>
    svg("path", {
      d: SHAPES[(span.cell?.column ?? 0) % SHAPES.length],
      fill,
      transform: `translate(${left} ${top}) scale(${radius})`,
    });
  viewer.mark(
    "panel",
    dots.map(({ span, fill }) => ({ ...span, kind: "tint", style: { "--tint": fill } })),
  );

  const [rings, caption] = [svg("g"), h("p.map-caption")];
  const dotOf = (span) => span && dots.find((dot) => dot.span.id === span.id);
  const ring = (dot, kind) => dot && svg("circle.ring", { class: kind, cx: dot.left, cy: dot.top, r: radius + 4 });
  const light = (span) => {
    const shown = span ?? selected();
    fill(rings, ring(dotOf(selected()), "selected"), ring(dotOf(span), "hovered"));
    const about =
      shown &&
      (dotOf(shown) ? format.joined(format.label(shown), shown.context.column, `p. ${shown.page}`) : "Not on this map");
    fill(caption, shown ? [h("strong", shown.text), h("span", about)] : h("span", "Point at a mark, or at the page."));
  };
  const under = (event) => {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(drawing.getScreenCTM().inverse());
    const distance = ({ left, top }) => Math.hypot(left - x, top - y);
    return least(dots, (dot) => (distance(dot) < REACH ? distance(dot) : Infinity))?.span;
  };
  const point = (span) => {
    light(span);
    viewer.mark("linked", span ? [{ ...span, kind: "linked" }] : []);
  };
  const events = {
    onpointermove: (event) => point(under(event)),
    onpointerleave: () => point(null),
    onclick: (event) => under(event) && selectSpan(under(event)),
  };
  const name = `Map of ${format.count(points.length, "span")}`;
  const drawing = svg(
    "svg.map",
    { viewBox: `0 0 ${SIZE} ${SIZE}`, role: "img", "aria-label": name, ...events },
    svg("g.dots", dots.map(shape)),
    rings,
  );
  viewer.on("hover", light, signal);
  viewer.on("select", () => light(null), signal);
  light(null);

  const key = (group, i) =>
    h("span", { title: group }, h("i.swatch", { style: { "--tint": colour(i) } }), h("span.name", group));
  return [
    drawing,
    caption,
    sampled &&
      note("warning", `A random sample of ${format.number(points.length)} of the ${format.number(total)} spans.`),
    h(
      "div.map-legend",
      groups.slice(0, LEGEND).map(key),
      groups.length > LEGEND && h("span", `and ${groups.length - LEGEND} more`),
    ),
    h(
      "p.hint",
      "t-SNE of the spans' vectors: near marks are alike, and long distances mean little. Shapes tell a table's columns apart.",
    ),
  ];
}

export function mapPanel(context) {
  const { id, query, amend, viewer, signal } = context;
  const [whole, figures] = [query.map === "document", query.spans !== "all"];
  const grouping = Object.hasOwn(GROUPS, query.colour) ? query.colour : whole ? "table" : "section";
  const page = whole ? null : viewer.page;
  const area = h("div.stack");
  load(area, signal, "Laying out the map…", async () => {
    const map = await get(path`v1/documents/${id}/projection`, { page, figures }, signal);
    if (map.points.length) return plot(map, GROUPS[grouping], context);
    return empty(
      "series",
      "Nothing to map here",
      figures ? "Scroll to a page with figures, or choose All spans." : "Scroll to a page with text.",
    );
  });
  let timer;
  const followPage = () => {
    clearTimeout(timer);
    timer = setTimeout(() => !signal.aborted && viewer.page !== page && amend({}), SETTLE_MS);
  };
  if (!whole) viewer.on("page", followPage, signal);
  const colourings = Object.keys(GROUPS).map((name) => [name, `By ${name}`]);
  return [
    h(
      "div.panel-tools",
      segmented(
        "Extent of the map",
        [
          ["", "Page"],
          ["document", "Document"],
        ],
        whole ? "document" : "",
        (map) => amend({ map }),
      ),
      select(
        "Spans on the map",
        [
          ["", "Figures"],
          ["all", "All spans"],
        ],
        figures ? "" : "all",
        (spans) => amend({ spans }),
      ),
      select("Colour", colourings, grouping, (colour) => amend({ colour })),
    ),
    area,
  ];
}
