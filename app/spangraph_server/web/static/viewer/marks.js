// Marking a point on its document.

/** The match in the style of its status, the runners-up by number, and a figure that differs from an earlier print. */
export function markPoint(viewer, { match, status, alternatives, restatement }) {
  const restated = [restatement?.original, restatement?.restated].filter(
    (span) => span?.document === viewer.id && span.id !== match?.id,
  );
  viewer.mark("point", [
    ...alternatives.map(({ span }, index) => ({ ...span, kind: "alternative", tag: String(index + 1) })),
    ...restated.map((span) => ({ ...span, kind: "restated" })),
    ...(match ? [{ ...match, kind: [status, "found"], tag: status === "uncertain" && "?" }] : []),
  ]);
}
