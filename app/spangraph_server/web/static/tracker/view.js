// A tracker: its table, and under it the review of the selected point.

import { get, path, request } from "../core/api.js";
import { clamp, fill, h, latest, shortcuts } from "../core/dom.js";
import * as format from "../core/format.js";
import { isPending, library } from "../core/library.js";
import { amendRoute, currentRoute, libraryUrl } from "../core/routes.js";
import { button, pager } from "../parts/controls.js";
import { askName, confirmDanger } from "../parts/dialogs.js";
import { standingIcon } from "../parts/figures.js";
import { empty, note, reporting, toast } from "../parts/notices.js";
import { ARROWS } from "../viewer/viewer.js";
import { grid, legend, rowsAtOnce } from "./grid.js";
import { trackerActions } from "./header.js";
import { HOW_TO_PICK } from "./list.js";
import { Review } from "./review.js";
import { needsReview, withReview } from "./series.js";

// Reports. After a review in a longer series, the user goes on while the points that it guides are worked out.
const LONG_SERIES = 40;

function header(tracker, step, reload) {
  const points = tracker.series.flatMap((series) => series.points);
  const count = (test) => points.filter(test).length;
  const [open, restated] = [count(needsReview), count((point) => point.restatement)];
  const about = h(
    "p.muted",
    `${format.count(tracker.series.length, "figure")} in ${format.count(tracker.documents.length, "report")} of `,
    h("a", { href: libraryUrl(tracker.collection) }, tracker.collection ?? "the library"),
  );
  const review = open
    ? button(`Review ${open} uncertain`, { class: "primary", shortcut: "J", "data-key": "review", onclick: step })
    : points.length > 0 && h("span.muted", "Nothing uncertain");
  const waiting = tracker.pending.filter(isPending).length;
  const failed = tracker.pending.length - waiting;
  return [
    h(
      "header.view-header",
      h("div", h("h1", tracker.name), about),
      h(
        "div.actions",
        restated > 0 && h("span.badge.restated", standingIcon("restated"), `${restated} restated`),
        review,
        trackerActions(tracker, reload),
      ),
    ),
    waiting > 0 &&
      note("info", `${format.count(waiting, "report is", "reports are")} still being read, and will appear here.`),
    failed > 0 &&
      note(
        "warning",
        `${format.count(failed, "report")} could not be read and ${failed > 1 ? "have" : "has"} no column. The library says why.`,
      ),
  ];
}

export async function trackerView({ id }, signal) {
  const url = path`v1/trackers/${id}`;
  const [top, table, below] = [
    h("div.tracker-top"),
    h("div.frame.grid-frame", { onclick, onkeydown }),
    h("div.tracker-foot"),
  ];
  const review = new Review(id, { decide: reporting(decide), close: () => select(null) }, signal);
  const nextLoad = latest(signal);
  const seriesLoads = new Map(); // the same, for each pick
  let tracker = await get(url, {}, signal);
  let at = null; // the selected [row, column]
  let start = 0; // the first row drawn
  let saving = false;
  let lastDecided;

  const pointAt = ([row, column]) => tracker.series[row].points[column];
  const cellAt = ([row, column]) => table.querySelector(`[data-row="${row}"][data-column="${column}"]`);
  const placeOfCell = ({ dataset }) => [Number(dataset.row), Number(dataset.column)];
  const pickUrl = (series) => url + path`/picks/${series.id}`;

  function locate({ pick, document }) {
    const row = tracker.series.findIndex((series) => String(series.id) === pick);
    const column = tracker.documents.findIndex((report) => report.id === document);
    return row >= 0 && column >= 0 ? [row, column] : null;
  }

  async function reload() {
    tracker = await get(url, {}, nextLoad());
    at = locate(currentRoute().query);
    draw();
  }

  const rowActions = {
    rename: (series) => {
      const submit = (label) => request("PATCH", pickUrl(series), { label }).then(reload);
      askName({ title: "Rename figure", action: "Rename", value: series.label, submit });
    },
    remove: (series) => {
      const submit = () => request("DELETE", pickUrl(series)).then(reload);
      confirmDanger(`Remove ${series.label}?`, "Your reviews of it will be lost too.", "Remove", submit);
    },
  };

  function draw() {
    const [size, rows] = [rowsAtOnce(tracker), tracker.series.length];
    start = size * Math.floor(clamp(at?.[0] ?? start, 0, Math.max(rows - 1, 0)) / size);
    const toLibrary = button("Go to the reports", { href: libraryUrl(tracker.collection) });
    fill(
      top,
      header(tracker, () => step(1), reload),
    );
    fill(table, rows ? grid(tracker, start, rowActions) : empty("pointer", "No figures yet", HOW_TO_PICK, toLibrary));
    fill(
      below,
      rows > 0 && legend(),
      pager(start, size, rows, (row) => (select(null), (start = row), draw())),
    );
    showSelection();
  }

  function showSelection() {
    for (const cell of table.querySelectorAll("td[tabindex='0']")) [cell.tabIndex, cell.ariaSelected] = [-1, null];
    const cell = cellAt(at ?? [start, 0]);
    if (cell) [cell.tabIndex, cell.ariaSelected] = [0, at ? "true" : null];
    if (at) review.show(tracker.series[at[0]], pointAt(at));
    else review.hide();
  }

  function select(place) {
    const before = at;
    at = place;
    amendRoute({ pick: at && tracker.series[at[0]].id, document: at && tracker.documents[at[1]].id });
    if (at && !cellAt(at)) draw();
    else showSelection();
    const cell = (at ?? before) && cellAt(at ?? before);
    cell?.focus({ preventScroll: true });
    cell?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** To the next or previous uncertain point, going round at the ends. */
  function step(direction) {
    const columns = tracker.documents.length;
    const total = tracker.series.length * columns;
    const from = at ? at[0] * columns + at[1] : direction > 0 ? -1 : 0;
    for (let distance = 1; distance <= total; distance++) {
      const index = (from + direction * distance + total) % total;
      const place = [Math.floor(index / columns), index % columns];
      if (needsReview(pointAt(place))) return select(place);
    }
    toast("No uncertain points are left.");
  }

  async function decide(body) {
    if (saving) return;
    const [series, point, asked] = [tracker.series[at[0]], pointAt(at), currentRoute().query];
    saving = true;
    const pointUrl = pickUrl(series) + path`/points/${point.document}`;
    const goesOn = body && series.points.length > LONG_SERIES;
    try {
      const saved = await request(body ? "PUT" : "DELETE", pointUrl, body ?? undefined, signal);
      lastDecided = body && asked;
      await (goesOn ? replaceSeries(withReview(series, saved)) : reloadSeries(series));
    } finally {
      saving = false;
    }
    if (body && needsReview(point) && String(at) === String(locate(asked))) step(1);
    if (goesOn) await reloadSeries(series);
  }

  async function reloadSeries(series) {
    if (!seriesLoads.has(series.id)) seriesLoads.set(series.id, latest(signal));
    await replaceSeries(await get(pickUrl(series), {}, seriesLoads.get(series.id)()));
  }

  function replaceSeries(changed) {
    if (changed.points.map((point) => point.document).join() !== tracker.documents.map(({ id }) => id).join())
      return reload();
    // The selected point stays the same object unless it has changed, so that a figure put forward for it stays too.
    const selected = at && tracker.series[at[0]].id === changed.id && pointAt(at);
    if (selected && JSON.stringify(selected) === JSON.stringify(changed.points[at[1]])) changed.points[at[1]] = selected;
    tracker.series = tracker.series.map((other) => (other.id === changed.id ? changed : other));
    draw();
  }

  /** The review of the selected point, or else the last one made, which the selection has since moved on from. */
  function undo() {
    const place = at && pointAt(at).review ? at : lastDecided && locate(lastDecided);
    if (!place) return;
    select(place);
    review.decide(null);
  }

  function onclick({ target }) {
    const cell = target.closest("td.point");
    if (cell) select(placeOfCell(cell));
  }

  function onkeydown(event) {
    const move = event.key === "Enter" ? [0, 0] : ARROWS[event.key];
    if (!move || !event.target.matches("td.point")) return;
    event.preventDefault();
    const [row, column] = placeOfCell(event.target);
    select([
      clamp(row + move[1], 0, tracker.series.length - 1),
      clamp(column + move[0], 0, tracker.documents.length - 1),
    ]);
  }

  const once = (action) => (event) => event.repeat || action(); // a held key must not review points unseen
  shortcuts(signal, {
    j: () => step(1),
    k: () => step(-1),
    c: once(() => review.accept()),
    x: once(() => review.reject()),
    u: once(undo),
    e: () => review.focusPage(),
    Escape: () => select(null),
    ...Object.fromEntries([1, 2, 3, 4, 5].map((key) => [key, () => review.offerRunnerUp(key - 1)])),
  });
  library.watch("contents", signal, reporting(reload));
  if (tracker.pending.length || tracker.documents.some(({ id }) => !library.find(id))) library.refreshSoon();
  at = locate(currentRoute().query);
  draw();
  requestAnimationFrame(() => at && select(at));
  const element = h("div.tracker", h("div.tracker-table", top, table, below), review.element);
  return { title: tracker.name, element, collection: tracker.collection, update: (query) => select(locate(query)) };
}
