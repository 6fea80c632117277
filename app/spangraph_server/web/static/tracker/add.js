// Adding a cell, or its row, column or table, to a tracker.

import { get, path, post } from "../core/api.js";
import { h } from "../core/dom.js";
import * as format from "../core/format.js";
import { library } from "../core/library.js";
import { currentRoute, trackerUrl } from "../core/routes.js";
import { button, collectionChoices, field, segmented, select } from "../parts/controls.js";
import { dialog } from "../parts/dialogs.js";
import { toast } from "../parts/notices.js";
import { collectionOf, scopeOf } from "../reader/counterparts.js";

let lastUsed; // the id of the tracker last added to

function extents({ cell, role, context }) {
  const [inRow, inColumn] = [cell?.row != null && role !== "section", cell?.column != null];
  return [
    (!cell || role === "body" || role === "inline") && ["cell", cell ? "Cell" : "This span", "Only what you selected."],
    inRow && ["row", "Row", `Every figure in the row${context.row ? ` “${context.row}”` : ""}.`],
    inColumn && ["column", "Column", `Every figure under ${context.column ? `“${context.column}”` : "this heading"}.`],
    cell && ["table", "Whole table", "Every figure in the table, comparative columns included."],
  ].filter(Boolean);
}

export const followsField = (value) => {
  const chooser = select("Reports to follow", [["", "All documents"], ...collectionChoices()], value ?? "");
  return [chooser, field("Reports to follow", chooser, "A report added there later extends every series.")];
};

export async function addToTracker(span) {
  const { trackers } = await get("v1/trackers");
  const collection = collectionOf(scopeOf(span.document, currentRoute().query.in)) ?? null;
  const fitting = trackers.filter((tracker) => tracker.collection === collection);
  const suggested = fitting.find(({ id }) => id === lastUsed) ?? fitting.at(-1);

  const choices = extents(span);
  const about = h("p.hint");
  let extent;
  const choose = (choice) => ([extent, , about.textContent] = choices.find(([name]) => name === choice));
  choose(choices[0][0]);

  const name = h("input", {
    type: "text",
    required: true,
    autocomplete: "off",
    value: fitting.length ? "" : (collection ?? "Key figures"),
  });
  const [follows, followsRow] = followsField(collection);
  const fresh = h("fieldset.stack", field("Name", name), followsRow);
  const showFresh = () => (fresh.hidden = fresh.disabled = Boolean(target.value));
  const target = select(
    "Tracker",
    [...trackers.map(({ id, name }) => [id, name]), ["", "New tracker…"]],
    suggested?.id ?? "",
    showFresh,
  );
  showFresh();

  async function submit() {
    const picks = { spans: [span.id], extent };
    let tracker = trackers.find(({ id }) => String(id) === target.value);
    const reply = await (tracker
      ? post(path`v1/trackers/${tracker.id}/picks`, picks)
      : post("v1/trackers", { name: name.value, collection: follows.value || null, ...picks }));
    tracker ??= reply;
    lastUsed = tracker.id;
    const added = reply.added ?? reply.pick_count;
    const text = added
      ? `Added ${format.count(added, "figure")} to ${tracker.name}.`
      : `${tracker.name} has that already.`;
    toast(text, { action: button("Open tracker", { href: trackerUrl(tracker.id) }) });
  }

  const body = [
    h("p.muted", format.joined(format.label(span), span.text, library.nameOf(span.document))),
    choices.length > 1 && h("div.field", segmented("What to add", choices, extent, choose), about),
    trackers.length > 0 && field("Tracker", target),
    fresh,
  ];
  return dialog({ title: "Add to a tracker", body, action: "Add", submit });
}
