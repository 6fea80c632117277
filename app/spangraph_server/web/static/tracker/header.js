// What can be done to a tracker as a whole: export, edit and delete.

import { path, request, withQuery } from "../core/api.js";
import { h } from "../core/dom.js";
import { go } from "../core/routes.js";
import { button, field, iconButton, menu } from "../parts/controls.js";
import { confirmDanger, dialog } from "../parts/dialogs.js";
import { followsField } from "./add.js";

const EXPORTS = [
  ["Workbook in thousands", "export.xlsx", "thousands"],
  ["Workbook in millions", "export.xlsx", "millions"],
  ["CSV", "export.csv"],
  ["JSON", "export.json"],
];
const PAIRS = ["Reviews as training pairs", "pairs.zip"];

function edit(tracker, url, reload) {
  const name = h("input", { type: "text", required: true, value: tracker.name, autocomplete: "off" });
  const [follows, followsRow] = followsField(tracker.collection);
  const submit = () => request("PATCH", url, { name: name.value, collection: follows.value || null }).then(reload);
  dialog({ title: "Edit tracker", body: [field("Name", name), followsRow], action: "Save", submit });
}

function remove(tracker, url) {
  const submit = () => request("DELETE", url).then(() => go("#/trackers"));
  confirmDanger(
    `Delete ${tracker.name}?`,
    "Its picks and your reviews will be lost. The reports stay.",
    "Delete tracker",
    submit,
  );
}

export function trackerActions(tracker, reload) {
  const url = path`v1/trackers/${tracker.id}`;
  const reviewed = tracker.series.some(({ points }) => points.some((point) => point.review));
  const link = ([text, file, scale]) => h("a", { href: withQuery(`${url}/${file}`, { scale }), download: true }, text);
  return [
    tracker.series.length > 0 && [
      button("Download workbook", { icon: "download", href: `${url}/export.xlsx`, download: true }),
      menu("Other formats", { class: "quiet" }, [...EXPORTS, ...(reviewed ? [PAIRS] : [])].map(link)),
    ],
    iconButton("edit", "Edit tracker", { onclick: () => edit(tracker, url, reload) }),
    iconButton("trash", "Delete tracker", { onclick: () => remove(tracker, url) }),
  ];
}
