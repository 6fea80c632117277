// Going to a page, and zooming.

import { h } from "../core/dom.js";
import * as format from "../core/format.js";
import { iconButton } from "../parts/controls.js";

const ZOOMS = [0.5, 0.75, 1, 1.25, 1.5, 2, 3];

export function viewerControls(viewer) {
  const pages = viewer.sizes.length;
  const onchange = () => {
    if (input.validity.valid) viewer.reveal({ page: input.valueAsNumber });
    input.value = viewer.page;
  };
  const input = h("input", {
    type: "number",
    min: 1,
    required: true,
    value: viewer.page,
    "aria-label": "Page",
    onchange,
  });
  viewer.on("page", (page) => (input.value = page));
  const zoom = (step) => () => viewer.setZoom(ZOOMS[ZOOMS.indexOf(viewer.zoom) + step] ?? viewer.zoom);
  return h(
    "div.viewer-controls",
    h("span.pager", input, `of ${format.number(pages)}`),
    iconButton("minus", "Zoom out", { onclick: zoom(-1) }),
    iconButton("plus", "Zoom in", { onclick: zoom(1) }),
  );
}
