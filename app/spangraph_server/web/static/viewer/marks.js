// Marking a point on its document.

import { look } from "../parts/figures.js";

/** The match in the style of its status, the runners-up by number, and a figure that differs from an earlier print. */
export function markPoint(viewer, point) {
  const { match, status, alternatives, restatement } = point;
  const restated = [restatement?.original, restatement?.restated].filter(
    (span) => span?.document === viewer.id && span.id !== match?.id,
  );
  viewer.mark("point", [
    ...alternatives.map(({ span }, index) => ({ ...span, kind: "alternative", tag: String(index + 1) })),
    ...restated.map((span) => ({ ...span, kind: "restated" })),
    ...(match ? [{ ...match, kind: [look(point), "found"], tag: status === "uncertain" && "?" }] : []),
  ]);
}
