// A page's spans, and finding one by where it is.

import { cached, get, path } from "./api.js";
import { library } from "./library.js";

const SLACK = 2; // points around a span that still count as a click on it

export const pageSizes = cached(50, async (id) => (await get(path`v1/documents/${id}/pages`)).pages);
export const pageSpans = cached(80, async (id, page) => (await get(path`v1/documents/${id}/spans`, { page })).spans);
export const tables = cached(10, async (id) => (await get(path`v1/documents/${id}/tables`)).tables);

library.watch("contents", undefined, () => [pageSpans, tables].forEach((cache) => cache.clear()));

export const isFigure = (span) => span.value != null;

const area = ([x0, top, x1, bottom]) => Math.max(x1 - x0, 0) * Math.max(bottom - top, 0);
export const centre = ([x0, top, x1, bottom]) => [(x0 + x1) / 2, (top + bottom) / 2];

export function least(items, cost) {
  let best = null;
  let lowest = Infinity;
  for (const item of items) {
    const value = cost(item);
    if (value < lowest) [best, lowest] = [item, value];
  }
  return best;
}

/** The smallest span that holds a point, so a figure wins over its line; failing that, one that nearly holds it. */
export function spanAt(spans, x, y) {
  const within = (slack) =>
    least(spans, ({ bbox }) => {
      const [x0, top, x1, bottom] = bbox;
      return x0 - slack <= x && x <= x1 + slack && top - slack <= y && y <= bottom + slack ? area(bbox) : Infinity;
    });
  return within(0) ?? within(SLACK);
}

/** The span that a place names: the one that shares most with its box, if that is a fair part of both. */
export async function spanOf(id, place) {
  if (!place?.bbox) return null;
  return least(await pageSpans(id, place.page), ({ bbox }) => {
    const shared = area(bbox.map((side, i) => (i < 2 ? Math.max : Math.min)(side, place.bbox[i])));
    const share = shared / (area(bbox) + area(place.bbox) - shared);
    return share > 0.3 ? -share : Infinity;
  });
}

/** The nearest span in a direction, preferring those in line with it. */
export function neighbour(spans, from, [dx, dy]) {
  const [along, across] = dx ? [0, 1] : [1, 0];
  return least(spans, ({ bbox }) => {
    const ahead = (centre(bbox)[along] - centre(from.bbox)[along]) * (dx + dy);
    const start = Math.max(bbox[across], from.bbox[across]);
    const end = Math.min(bbox[across + 2], from.bbox[across + 2]);
    const aside = Math.max(start - end + 3, 0);
    return ahead < 3 || (dx && aside) ? Infinity : ahead + 4 * aside;
  });
}
