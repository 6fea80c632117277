// Opening a document in a viewer.

import { get, path, Problem } from "../core/api.js";
import { pause } from "../core/dom.js";
import { isPending, library } from "../core/library.js";
import { pageSizes } from "../core/spans.js";
import { Viewer } from "./viewer.js";

/** Waits for a document that is still being read, and throws if it is gone or could not be read. */
export async function openViewer(id, signal) {
  if (library.find(id)?.status !== "ready") {
    while (isPending(await get(path`v1/documents/${id}`, {}, signal).catch(explainMissing))) await pause(500);
    await library.refresh();
  }
  const document = library.find(id);
  if (document.error) throw new Problem(document.error.code, document.error.detail);
  const sizes = await pageSizes(id);
  signal.throwIfAborted();
  return new Viewer(document, sizes, signal);
}

function explainMissing(error) {
  if (error.code !== "not_found") throw error;
  throw new Problem(error.code, "This document is not in the library. Add the same PDF again and this link will work.");
}
