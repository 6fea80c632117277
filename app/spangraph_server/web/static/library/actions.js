// What can be done to collections and to chosen documents. Each asks first, and refreshes the library after.

import { path, post, request, withQuery } from "../core/api.js";
import { h } from "../core/dom.js";
import * as format from "../core/format.js";
import { isSample, library, SAMPLE } from "../core/library.js";
import { go, libraryUrl } from "../core/routes.js";
import { field } from "../parts/controls.js";
import { askName, confirmDanger, dialog } from "../parts/dialogs.js";

const HINT = "One company's reports, say. Matches and trackers can keep to a collection.";

async function thenOpen(change) {
  const reply = await change;
  await library.refresh();
  go(libraryUrl(reply?.name));
}

async function forEach(documents, change) {
  try {
    for (const document of documents) await change(document);
  } finally {
    await library.refresh();
  }
}

const named = (documents) => (documents.length === 1 ? documents[0].name : format.count(documents.length, "document"));
const membership = (collection, { id }) => path`v1/collections/${collection}/documents/${id}`;

export function newCollection() {
  const submit = (name) => thenOpen(post("v1/collections", { name }));
  return askName({ title: "New collection", action: "Create", hint: HINT, submit });
}

export function renameCollection(value) {
  const submit = (name) => thenOpen(request("PATCH", path`v1/collections/${value}`, { name }));
  return askName({ title: "Rename collection", action: "Rename", value, submit });
}

export function deleteCollection(name) {
  const submit = () => thenOpen(request("DELETE", path`v1/collections/${name}`));
  return confirmDanger(`Delete ${name}?`, "Its documents stay in the library.", "Delete collection", submit);
}

export function addToCollection(documents) {
  const name = h("input", { type: "text", required: true, list: "collections", autocomplete: "off" });
  const known = h(
    "datalist",
    { id: "collections" },
    library.collections.map(({ name }) => h("option", name)),
  );
  return dialog({
    title: `Add ${named(documents)} to a collection`,
    body: [field("Collection", name, "Choose one, or type a new name."), known],
    action: "Add",
    submit: async () => {
      const collection = await post("v1/collections", { name: name.value });
      await forEach(documents, (document) => request("PUT", membership(collection.name, document)));
    },
  });
}

export const removeFromCollection = (documents, collection) =>
  forEach(documents, (document) => request("DELETE", membership(collection, document)));

/** Documents that a tracker depends on are refused at first, and asked about again with the server's reasons. */
export async function deleteDocuments(documents) {
  const inUse = new Map();
  const remove = ({ id }, force) => request("DELETE", withQuery(path`v1/documents/${id}`, { force }));
  const unlessInUse = (document) =>
    remove(document).catch((error) => {
      if (error.code === "in_use") inUse.set(document, error.message);
      else if (error.code !== "not_found") throw error;
    });
  const text = `${documents.length > 1 ? "The PDFs go" : "The PDF goes"} from the server, with all that was read. This cannot be undone.`;
  await confirmDanger(`Delete ${named(documents)}?`, text, "Delete", () => forEach(documents, unlessInUse));
  if (!inUse.size) return;
  await dialog({
    title: `A tracker uses ${named([...inUse.keys()])}`,
    body: [...inUse].map(([{ name }, reason]) => h("p", h("strong", `${name}: `), reason)),
    action: "Delete anyway",
    danger: true,
    submit: () => forEach([...inUse.keys()], (document) => remove(document, true)),
  });
}

/** Their collections go too, unless something else is in them or a tracker follows them. */
export async function deleteSamples() {
  await deleteDocuments(library.documents.filter(isSample));
  const emptied = library.collections.filter(({ name, document_count }) => name.endsWith(SAMPLE) && !document_count);
  await Promise.allSettled(emptied.map(({ name }) => request("DELETE", path`v1/collections/${name}`)));
  if (emptied.length) await thenOpen(null);
}
