// Two pages side by side: a span, and its counterpart in another document.

import { Problem } from "../core/api.js";
import { fill, h, latest, shortcuts } from "../core/dom.js";
import * as format from "../core/format.js";
import { library } from "../core/library.js";
import { amendRoute, currentRoute, documentUrl, placeOf, placeQuery, spanUrl } from "../core/routes.js";
import { spanOf } from "../core/spans.js";
import { button, iconButton, select } from "../parts/controls.js";
import { badge, badges, evidence, headings, reading, restatement, source } from "../parts/figures.js";
import { load, reporting } from "../parts/notices.js";
import { addToTracker } from "../tracker/add.js";
import { markPoint } from "../viewer/marks.js";
import { openViewer } from "../viewer/open.js";
import { viewerControls } from "../viewer/toolbar.js";
import { othersIn, pointsIn, scopeOf } from "./counterparts.js";

const NO_SPAN = "This link does not point at a span. Open the document and click a figure.";

export async function compareView({ id, query }, signal) {
  const left = await openViewer(id, signal);
  let span = await spanOf(id, placeOf(query));
  if (!span || !query.with) throw new Problem("not_found", NO_SPAN);
  const [back, picked, found, rightBar, rightPages] = [
    h("span"),
    h("div.finding"),
    h("div.finding"),
    h("header.pane-bar"),
    h("div.fill"),
  ];
  const [nextDocument, nextPoint] = [latest(signal), latest(signal)];
  const others = othersIn(scopeOf(id, query.in), id).map((document) => document.id);
  if (!others.includes(query.with)) others.push(query.with);
  let other, right;

  function pick(chosen) {
    span = left.cursor = chosen;
    amendRoute(placeQuery(span));
    left.mark("selection", [{ ...span, kind: "selected" }]);
    fill(back, iconButton("left", "Back to the matches", { href: spanUrl(span, { in: query.in }) }));
    const track = button("Track", { icon: "series", shortcut: "T", onclick: reporting(() => addToTracker(span)) });
    fill(picked, reading(span), h("div.verdict", badge("picked"), track), headings(span));
    if (right) find();
  }

  function find() {
    const [signal, wanted] = [nextPoint(), span];
    load(found, signal, "Looking…", async () => {
      const viewer = await right;
      markPoint(viewer, { alternatives: [] });
      const [point] = await pointsIn(wanted.id, [other]);
      signal.throwIfAborted();
      markPoint(viewer, point.status === "matched" ? { ...point, alternatives: [] } : point);
      requestAnimationFrame(() => {
        // by now the text above the pages has taken its room
        left.reveal(wanted);
        viewer.reveal(point.match ?? point.alternatives[0]?.span ?? { page: wanted.page });
      });
      const open = button("Open", {
        href: point.match ? spanUrl(point.match) : documentUrl(other),
        "aria-label": "Open this report",
      });
      return [
        point.match
          ? reading(point.match, { beside: wanted, guess: point.status === "uncertain" })
          : h("p.reading", "This report does not seem to have it."),
        h("div.verdict", badges(point), open),
        point.match && headings(point.match),
        point.restatement && restatement(point.restatement),
        evidence(point),
      ];
    });
  }

  function showOther(chosen) {
    if (!chosen) return;
    other = chosen;
    amendRoute({ with: other });
    const signal = nextDocument();
    const choices = others.map((id) => [
      id,
      format.joined(library.find(id) && format.issue(library.find(id)), library.nameOf(id)),
    ]);
    const controls = h("span");
    fill(
      rightBar,
      select("Report to compare with", choices, other, showOther),
      iconButton("left", "Previous report", { disabled: other === others[0], onclick: step(-1) }),
      iconButton("right", "Next report", { disabled: other === others.at(-1), onclick: step(1) }),
      controls,
    );
    const opening = (right = openViewer(other, signal));
    load(rightPages, signal, "Opening…", async () => {
      const viewer = await opening;
      fill(controls, viewerControls(viewer));
      return viewer.element;
    });
    find();
  }

  const step = (by) => () => showOther(others[others.indexOf(other) + by]);
  shortcuts(signal, { j: step(1), k: step(-1), t: reporting(() => addToTracker(span)) });
  left.on("pick", pick);
  pick(span);
  left.reveal(span);
  showOther(currentRoute().query.with);
  const element = h(
    "div.compare",
    h(
      "section.pane",
      { "aria-label": "Your pick" },
      h("header.pane-bar", back, h("h1", source(id)), viewerControls(left)),
      picked,
      left.element,
    ),
    h("section.pane", { "aria-label": "Its counterpart" }, rightBar, found, rightPages),
  );
  return { title: `${format.label(span)}, side by side`, element };
}
