// The page's URLs. A view is `#/name/id?query`, and a place is a page and a box, which outlive span ids.

import { path, withQuery } from "./api.js";

export function currentRoute() {
  const [, where, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  const [view, id] = where.split("/");
  return { view, id, query: Object.fromEntries(new URLSearchParams(query)) };
}

/** Spreadsheets mangle what follows a #, so their links are `/?document=ID&page=4&box=…`. */
export function adoptPlainLink() {
  const { document, ...query } = Object.fromEntries(new URLSearchParams(location.search));
  if (document) history.replaceState(null, "", location.pathname + documentUrl(document, query));
}

/** Note a change within the view in its URL, without a step in the history. */
export function amendRoute(changes) {
  const url = withQuery(location.hash.split("?")[0] || "#/", { ...currentRoute().query, ...changes });
  if (url !== location.hash) history.replaceState(null, "", url);
}

export const go = (url) => location.assign(url);

export const placeQuery = (span, prefix = "") => ({
  [`${prefix}page`]: span?.page,
  [`${prefix}box`]: span?.bbox.join(","),
});

/** `{ page, bbox }`, where `bbox` is null unless the URL has a whole one; or null if it names no page. */
export function placeOf(query, prefix = "") {
  const page = Number(query[`${prefix}page`]);
  const bbox = query[`${prefix}box`]?.split(",").map(Number);
  if (!Number.isInteger(page) || page < 1) return null;
  return { page, bbox: bbox?.length === 4 && bbox.every(Number.isFinite) ? bbox : null };
}

export const libraryUrl = (collection) => withQuery("#/", { collection });
export const documentUrl = (id, query) => withQuery(path`#/documents/${id}`, query);
export const spanUrl = (span, query) => documentUrl(span.document, { ...placeQuery(span), ...query });
export const searchUrl = (query) => withQuery("#/search", query);
export const trackerUrl = (id, query) => withQuery(path`#/trackers/${id}`, query);
export const compareUrl = (span, other, query) =>
  withQuery(path`#/compare/${span.document}`, { ...placeQuery(span), with: other, ...query });
