// The list of trackers.

import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import * as format from "../core/format.js";
import { libraryUrl, trackerUrl } from "../core/routes.js";
import { button } from "../parts/controls.js";
import { empty } from "../parts/notices.js";

export const HOW_TO_PICK =
  "Open a report, click a figure and choose Track. You can add a cell, a row, a column or a whole table.";

export async function trackersView(_, signal) {
  const { trackers } = await get("v1/trackers", {}, signal);
  const title = "Trackers";
  if (!trackers.length) {
    return {
      title,
      element: empty(
        "series",
        "No trackers yet",
        HOW_TO_PICK,
        button("Go to the library", { href: "#/", class: "primary" }),
      ),
    };
  }
  const row = ({ id, name, collection, pick_count, created }) =>
    h(
      "tr",
      h("th.document", { scope: "row" }, h("a", { href: trackerUrl(id) }, name)),
      h("td.chips", h("a.chip", { href: libraryUrl(collection) }, collection ?? "All documents")),
      h("td.numeric", format.number(pick_count)),
      h("td.muted", format.day(created)),
    );
  const head = ["Name", "Follows", "Figures", "Created"].map((name) =>
    h("th", { scope: "col", class: name === "Figures" && "numeric" }, name),
  );
  const header = h(
    "header.view-header",
    h("div", h("h1", title), h("p.muted", "Figures picked once and followed through every report.")),
  );
  const table = h("table.list", h("thead", h("tr", head)), h("tbody", trackers.map(row)));
  return { title, element: h("div.scroller", h("div.content", header, h("div.frame", table))) };
}
