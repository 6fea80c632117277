// Analogies: as A is to B, so C is to what? Clicks on the page fill the three slots in turn.

import { post } from "../core/api.js";
import { h } from "../core/dom.js";
import * as format from "../core/format.js";
import { placeOf, placeQuery } from "../core/routes.js";
import { isFigure, spanOf } from "../core/spans.js";
import { button, iconButton } from "../parts/controls.js";
import { hitCard } from "../parts/figures.js";

const SLOTS = {
  a: "Click a cell, such as this year's sales",
  b: "Click one that differs in one way, such as last year's sales",
  c: "Click a third, such as this year's costs",
};
const NAMES = Object.keys(SLOTS);

const slotQuery = (name, span) => placeQuery(span, `${name}_`);

/** The change to the URL when a span is clicked. Once the slots are full, a click tries another C. */
export const fillSlot = (query, span) => slotQuery(NAMES.find((name) => !placeOf(query, `${name}_`)) ?? "c", span);

export async function analogyPanel({ id, query, amend, viewer, signal }) {
  const spans = await Promise.all(NAMES.map((name) => spanOf(id, placeOf(query, `${name}_`))));
  const [a, b, c] = spans.map((span) => span?.id);
  const kinds = spans.every((span) => span?.kind === "cell") ? ["cell"] : null;
  const { hits } =
    a && b && c ? await post("v1/analogy", { a, b, c, kinds, documents: [id], k: 3 }, signal) : { hits: [] };
  signal.throwIfAborted();
  const marks = spans.map((span, i) => span && { ...span, kind: "slot", tag: NAMES[i].toUpperCase() });
  const answer = hits[0]?.span;
  viewer.mark("panel", [...marks, answer && { ...answer, kind: "answer", tag: "?" }].filter(Boolean));

  const slot = (name, i) => {
    const span = spans[i];
    const letter = name.toUpperCase();
    const text = span && [
      span.text,
      isFigure(span) && h("small", format.joined(format.label(span), span.context.column)),
    ];
    return h(
      "li",
      { class: [span && "filled", i === spans.indexOf(null) && "next"] },
      h("span.letter", letter),
      h("span.name", text ?? SLOTS[name]),
      span && iconButton("close", `Clear ${letter}`, { onclick: () => amend(slotQuery(name, null)) }),
    );
  };
  const clear = button("Start again", {
    class: "quiet",
    onclick: () => amend(Object.assign(...NAMES.map((name) => slotQuery(name, null)))),
  });
  const cards = hits.map(({ span }) => hitCard(span));
  return [
    h("p.muted", "As A is to B, so C is to what? The answer is the span nearest to B\u00a0−\u00a0A\u00a0+\u00a0C."),
    h("ol.slots", NAMES.map(slot)),
    answer && [
      h("div.panel-tools", h("h3", "Nearest answer"), clear),
      cards[0],
      cards.length > 1 && h("h3", "Runners-up"),
      cards.slice(1),
    ],
  ];
}
