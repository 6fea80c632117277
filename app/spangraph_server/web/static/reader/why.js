// "Why this?": attention rollout, drawn over the page and listed.

import { cached, get, path } from "../core/api.js";
import { h } from "../core/dom.js";
import { empty } from "../parts/notices.js";

const LEAST = 0.004; // of the whole; lighter spans are left out
const ROLES = {
  label: "row label",
  heading: "column heading",
  section: "section",
  title: "title",
  body: "cell",
  inline: "figure",
};

const rollout = cached(20, async (span) => (await get(path`v1/spans/${span}/explain`)).weights);
const percent = (share) => `${(100 * share).toFixed(share < 0.1 ? 1 : 0)}%`;

export async function whyPanel({ span, viewer, signal }) {
  if (!span)
    return empty("pointer", "Click a span", "The page will show what the model read in order to understand it.");
  const weights = await rollout(span.id);
  signal.throwIfAborted();
  const others = weights.filter((entry) => entry.span.id !== span.id && entry.weight >= LEAST);
  const own = weights.find((entry) => entry.span.id === span.id)?.weight ?? 0;
  const rest = others.reduce((left, { weight }) => left - weight, 1 - own);
  const heat = (weight) => ({ "--heat": Math.sqrt(weight / others[0].weight) });
  const mark = ({ span, weight }, rank) => ({
    ...span,
    kind: "heat",
    style: heat(weight),
    tag: rank < 5 && percent(weight),
  });
  viewer.mark("panel", others.map(mark));

  const row = ({ span: read, weight }) => {
    const point = () => viewer.mark("linked", [{ ...read, kind: "linked" }]);
    const leave = () => viewer.mark("linked", []);
    const events = {
      onpointerenter: point,
      onfocus: point,
      onpointerleave: leave,
      onblur: leave,
      onclick: () => viewer.reveal(read),
    };
    const what = `${ROLES[read.role] ?? "text"}${read.page === span.page ? "" : `, page ${read.page}`}`;
    return h(
      "button.weight",
      { style: { ...heat(weight), "--share": weight / others[0].weight }, ...events },
      h("span.name", read.text, h("small", what)),
      h("span.bar"),
      h("span.numeric", percent(weight)),
    );
  };
  return [
    h(
      "p.muted",
      "What the model read to make this span's vector, by attention rollout. Matching compares those vectors.",
    ),
    h("div.weights", others.map(row)),
    h("p.hint", `The span itself gives ${percent(own)}, and lighter spans ${percent(Math.max(rest, 0))} in all.`),
  ];
}
