// Reading a document: its pages, and beside them the selected span with one of four panels.

import { path } from "../core/api.js";
import { fill, h, latest, shortcuts } from "../core/dom.js";
import * as format from "../core/format.js";
import { library } from "../core/library.js";
import { amendRoute, currentRoute, libraryUrl, placeOf, placeQuery } from "../core/routes.js";
import { isFigure, least, spanOf, tables } from "../core/spans.js";
import { button, iconButton, segmented } from "../parts/controls.js";
import { facts, source } from "../parts/figures.js";
import { load, note, reporting, toast } from "../parts/notices.js";
import { addToTracker } from "../tracker/add.js";
import { graphLegend } from "../viewer/graph.js";
import { openViewer } from "../viewer/open.js";
import { viewerControls } from "../viewer/toolbar.js";
import { analogyPanel, fillSlot } from "./analogy.js";
import { collectionOf, counterparts, scopeOf } from "./counterparts.js";
import { mapPanel } from "./map.js";
import { matchesPanel } from "./matches.js";
import { whyPanel } from "./why.js";

// A panel takes the context that `drawPanel` makes, and gives its content.
const PANELS = [
  { name: "", title: "Matches", key: "m", draw: matchesPanel },
  { name: "why", title: "Why this?", key: "w", draw: whyPanel },
  { name: "analogy", title: "Analogy", key: "a", draw: analogyPanel },
  { name: "map", title: "Map", key: "v", draw: mapPanel },
];

const openPanel = () => PANELS.find(({ name }) => name === currentRoute().query.panel) ?? PANELS[0];

function selectionCard(span, clear) {
  const { row, section } = span.context;
  const copy = reporting(async () => {
    await navigator.clipboard.writeText(location.href);
    toast("Copied a link to this place.");
  });
  return [
    h(
      "header",
      h("div", h("h2", format.label(span)), h("p.muted", format.joined(row && section, format.headings(span)))),
      navigator.clipboard && iconButton("copy", "Copy a link to this place", { onclick: copy }),
      iconButton("close", "Clear the selection", { onclick: clear }),
    ),
    h(
      "div.selected-value",
      h("div", isFigure(span) ? h("span.value", format.figure(span)) : h("span.quote", span.text), facts(span)),
      button("Track", {
        icon: "series",
        shortcut: "T",
        class: "primary",
        onclick: reporting(() => addToTracker(span)),
      }),
    ),
  ];
}

/** Ask ahead of a click, whose own request then finds the answer, or reports the failure. */
const prefetch = (span) => counterparts(span, scopeOf(span.document, currentRoute().query.in)).catch(() => {});

/** The server prepares each report the first time that it matches in it. Have it do so before the first click. */
async function warmUp(id) {
  const table = least(await tables(id), ({ figures }) => -figures);
  const figure = table && (await spanOf(id, table));
  if (figure) prefetch(figure);
}

export async function readerView({ id }, signal) {
  const viewer = await openViewer(id, signal);
  const document = library.find(id);
  const [selection, tabs, body] = [
    h("section.selection", { "aria-label": "Selection" }),
    h("div.tabs"),
    h("div.panel-body"),
  ];
  const [nextPanel, nextPlace] = [latest(signal), latest(signal)];
  let span = null;

  function drawPanel() {
    const [panel, signal] = [openPanel(), nextPanel()];
    const context = {
      id,
      span,
      viewer,
      signal,
      amend,
      select: show,
      selected: () => span,
      query: currentRoute().query,
    };
    ["panel", "linked"].forEach((layer) => viewer.mark(layer, []));
    fill(
      tabs,
      segmented(
        "Panel",
        PANELS.map(({ name, title }) => [name, title]),
        panel.name,
        (panel) => amend({ panel }),
      ),
    );
    selection.hidden = !selection.children.length || panel.name === "analogy";
    viewer.element.dataset.panel = panel.name;
    load(body, signal, "Looking…", () => panel.draw(context));
  }

  function amend(changes) {
    amendRoute(changes);
    drawPanel();
  }

  /** `place` is marked even where no span stands, as when a report has been read anew since a link was made. */
  function setSelection(chosen, place = chosen) {
    span = viewer.cursor = chosen;
    viewer.mark("selection", place?.bbox ? [{ ...place, kind: "selected" }] : []);
    const lost = place?.bbox && note("warning", "The link points to the marked box, but no span stands there now.");
    fill(selection, span ? selectionCard(span, () => select(null)) : lost);
    selection.hidden = !selection.children.length;
    viewer.emit("select", span);
  }

  function select(chosen) {
    nextPlace();
    amendRoute({ ...placeQuery(chosen), page: chosen?.page ?? viewer.page, limit: null });
    setSelection(chosen);
    if (openPanel().name !== "map") drawPanel();
  }

  function show(chosen) {
    select(chosen);
    viewer.reveal(chosen);
  }

  function showGraph(shown) {
    amendRoute({ graph: shown ? 1 : null });
    graphToggle.ariaPressed = shown;
    legend.hidden = !shown;
    viewer.showGraph(shown);
  }

  async function update(query) {
    const [place, signal] = [placeOf(query), nextPlace()];
    showGraph(Boolean(query.graph));
    if (place) viewer.reveal(place);
    const found = place?.page <= document.pages ? await spanOf(id, place) : null;
    if (signal.aborted) return;
    setSelection(found, found ?? place);
    drawPanel();
  }

  const toggleGraph = () => showGraph(legend.hidden);
  const graphToggle = button("Spans and edges", { icon: "graph", class: "quiet", onclick: toggleGraph });
  const legend = graphLegend();
  viewer.on("pick", (picked) =>
    openPanel().name === "analogy" ? amend(fillSlot(currentRoute().query, picked)) : select(picked),
  );
  viewer.on("press", (pressed) => openPanel().name === "" && prefetch(pressed));
  viewer.on("page", (page) => currentRoute().query.box || amendRoute({ page }), signal);
  library.watch("contents", signal, () => span && openPanel().name === "" && drawPanel());
  shortcuts(signal, {
    ...Object.fromEntries(PANELS.map(({ key, name }) => [key, () => amend({ panel: name })])),
    g: toggleGraph,
    t: reporting(() => span && addToTracker(span)),
    Escape: () => select(null),
  });

  const bar = h(
    "header.pane-bar",
    iconButton("left", "Back to the library", { href: libraryUrl(document.collections[0]) }),
    h("h1", source(id)),
    graphToggle,
    viewerControls(viewer),
    iconButton("download", "Download the PDF", { href: path`v1/documents/${id}/source.pdf`, download: true }),
  );
  await update(currentRoute().query);
  if (!span) warmUp(id).catch(() => {});
  requestAnimationFrame(
    () => window.document.activeElement.matches("input") || viewer.element.focus({ focusVisible: false }),
  );
  const element = h("div.reader", h("div.pane", bar, legend, viewer.element), h("aside.panel", tabs, selection, body));
  const collection = collectionOf(scopeOf(id, currentRoute().query.in));
  return { title: document.name, element, collection, update: reporting(update) };
}
