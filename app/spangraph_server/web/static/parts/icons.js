// Line icons on a grid of 16.

import { svg } from "../core/dom.js";

const PATHS = {
  alert: "M8 2 1.5 13.5h13zM8 6.5v3.2M8 11.6v.1",
  check: "m3 8.5 3.3 3.3L13 4.5",
  close: "m4 4 8 8M12 4l-8 8",
  copy: "M5.5 5.5h8v8h-8zM10.5 5.5v-3h-8v8h3",
  dash: "M4 8h8",
  download: "M8 2.5v8M4.5 7 8 10.5 11.5 7M2.5 13.5h11",
  edit: "m2.5 13.5.7-3L11 2.7 13.3 5l-7.8 7.8z",
  file: "M3.5 1.5h6l3 3v10h-9zM9.5 1.5v3h3M6 8.5h4M6 11h4",
  folder: "M1.5 3.5h4.5l1.5 1.8h7v7.7h-13z",
  graph: "M1.5 10.5h5v3h-5zM9.5 10.5h5v3h-5zM9.5 2.5h5v3h-5zM6.5 12h3M12 5.5v5",
  keys: "M1.5 4h13v8h-13zM4.5 6.7h.1M8 6.7h.1M11.4 6.7h.1M5.5 9.5h5",
  left: "M10 3.5 5.5 8l4.5 4.5",
  lock: "M3.5 7h9v6.5h-9zM5.5 7V5a2.5 2.5 0 0 1 5 0v2",
  minus: "M3.5 8h9",
  plus: "M8 3.5v9M3.5 8h9",
  pointer: "m3.5 2.5 9.5 4.7-4.2 1.5L7.2 13z",
  question: "M5.3 5.7A2.7 2.6 0 1 1 8 8.4v1.4M8 12.8v.1",
  restated: "M2.5 5.5h10M10 3l2.5 2.5L10 8M13.5 10.5h-10M6 8l-2.5 2.5L6 13",
  right: "M6 3.5 10.5 8 6 12.5",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM10.3 10.3l3.4 3.4",
  series: "M2 2.5v11h12M4.5 10l2.7-3.2 2.3 2L13.5 4",
  trash: "M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.6 9h6.8l.6-9",
  upload: "M8 10.5v-8M4.5 6 8 2.5 11.5 6M2.5 13.5h11",
};

export const icon = (name) =>
  svg("svg.icon", { viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: PATHS[name] }));
