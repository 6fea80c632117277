// Asking for a span's counterparts in the other documents.

import { cached, post } from "../core/api.js";
import { byTime, library } from "../core/library.js";

export const BATCH = 12; // documents asked at once, which keeps a click quick in a library of any size
export const EVERYWHERE = "/"; // as a scope; no collection can have this name

/** The scope that the URL asks for, or else the document's smallest collection that holds others too. */
export function scopeOf(id, asked) {
  if (asked === EVERYWHERE || library.collections.some(({ name }) => name === asked)) return asked;
  const own = library.collections.filter(
    ({ name, document_count }) => document_count > 1 && library.find(id)?.collections.includes(name),
  );
  return own.sort((a, b) => a.document_count - b.document_count)[0]?.name ?? EVERYWHERE;
}

export const collectionOf = (scope) => (scope === EVERYWHERE ? undefined : scope);

export const othersIn = (scope, id) =>
  library
    .ready(collectionOf(scope))
    .filter((document) => document.id !== id)
    .sort(byTime);

export const pointsIn = cached(
  60,
  async (span, documents) => (await post("v1/track", { spans: [span], documents })).series[0].points,
);

const nearest = cached(60, async (span, collection, k) => {
  const { hits } = await post("v1/search", { span, collection, k, per_document: 1 });
  return hits.map((hit) => hit.span.document);
});

library.watch("contents", undefined, () => [pointsIn, nearest].forEach((cache) => cache.clear()));

/** A point for each other document, in time order. Of many, only the `limit` with the most similar spans. */
export async function counterparts(span, scope, limit = BATCH) {
  let documents = othersIn(scope, span.document);
  if (documents.length > limit + BATCH) {
    const near = await nearest(span.id, collectionOf(scope), Math.min(limit, library.limits.max_k));
    documents = documents.filter(({ id }) => near.includes(id));
  }
  return documents.length
    ? pointsIn(
        span.id,
        documents.map(({ id }) => id),
      )
    : [];
}
