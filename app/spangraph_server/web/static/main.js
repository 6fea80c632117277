// Start here: sign in, draw the frame, and show the view that the URL names.

import { h, latest } from "./core/dom.js";
import { library } from "./core/library.js";
import { adoptPlainLink, currentRoute } from "./core/routes.js";
import { acceptDrops, uploadTray } from "./library/uploads.js";
import { libraryView } from "./library/view.js";
import { button } from "./parts/controls.js";
import { empty, load, toasts } from "./parts/notices.js";
import { signIn } from "./parts/session.js";
import { topBar } from "./parts/top-bar.js";
import { compareView } from "./reader/compare.js";
import { searchView } from "./reader/search.js";
import { readerView } from "./reader/view.js";
import { trackersView } from "./tracker/list.js";
import { trackerView } from "./tracker/view.js";

// A view takes the route and a signal that ends with it. It gives its `title` and `element`. It may also give the
// `collection` that dropped files join, and `update(query)`, which follows the URL's query without starting again.
const VIEWS = {
  "": libraryView,
  "documents/": readerView,
  "compare/": compareView,
  search: searchView,
  trackers: trackersView,
  "trackers/": trackerView,
};

function missingView() {
  const home = button("Go to the library", { href: "#/" });
  return { title: "Not found", element: empty("alert", "There is no such page", "Check the address.", home) };
}

function follow(main) {
  const nextSignal = latest();
  let shown = {};
  const show = () => {
    const route = currentRoute();
    const name = route.view + (route.id ? "/" : "");
    if (shown.update && shown.name === name && shown.id === route.id) return shown.update(route.query);
    const signal = nextSignal();
    shown = {};
    load(main, signal, "Opening…", async () => {
      const { title, element, ...rest } = await (Object.hasOwn(VIEWS, name) ? VIEWS[name] : missingView)(route, signal);
      signal.throwIfAborted();
      shown = { name, id: route.id, ...rest };
      document.title = `${title} – spangraph`;
      return element;
    });
  };
  addEventListener("hashchange", show);
  acceptDrops(() => shown.collection);
  show();
}

adoptPlainLink();
load(document.body, new AbortController().signal, "Connecting…", async () => {
  library.limits = (await signIn()).limits;
  await library.refresh();
  const main = h("main");
  follow(main);

  return [topBar(), main, uploadTray, toasts];
});
