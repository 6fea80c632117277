// Signing in to a server that has a key.

import { apiKey, get, post, request } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { button, field } from "./controls.js";
import { note } from "./notices.js";

const RENEW_MS = 3600_000; // well within the 12 hours that the cookie lasts
const WRONG = "That is not this server's key. Ask whoever runs it for the value of SPANGRAPH_API_KEY.";

/** Pictures and downloads cannot send a header, so the key is also traded for a cookie. */
async function connect() {
  await post("v1/session");
  return get("v1/info");
}

/** Resolves with the server's facts, once it accepts this browser. */
export async function signIn() {
  const info = await connect().catch((error) => (error.code === "unauthorized" ? askForKey() : Promise.reject(error)));
  let renewed = Date.now();
  const renew = () => {
    if (Date.now() - renewed > RENEW_MS)
      post("v1/session").then(
        () => (renewed = Date.now()),
        () => {},
      );
  };
  setInterval(renew, 60_000);
  addEventListener("focus", renew);
  addEventListener("unauthorized", () => location.reload(), { once: true }); // the key has changed: ask again
  return info;
}

export async function signOut() {
  await request("DELETE", "v1/session");
  apiKey.clear();
  location.reload();
}

function askForKey() {
  apiKey.clear();
  const key = h("input", { type: "password", required: true, autocomplete: "current-password" });
  const remember = h("input", { type: "checkbox" });
  const fault = h("div", { role: "alert" });
  return new Promise((resolve) => {
    const onsubmit = async (event) => {
      event.preventDefault();

      apiKey.set(key.value.trim(), remember.checked);
      try {
        resolve(await connect());
      } catch (error) {
        apiKey.clear();
        fill(fault, note("failed", error.code === "unauthorized" ? WRONG : error.message));
      }
    };
    const form = h(
      "form.sign-in",
      { onsubmit },
      h("img", { src: "static/icon.svg", alt: "", width: 36, height: 36 }),
      h("h1", "Sign in to spangraph"),
      field("API key", key),
      h("label.check", remember, "Remember it in this browser"),
      fault,
      button("Sign in", { type: "submit", class: "primary" }),
    );
    fill(document.body, h("main.centred", form));
    key.focus();
  });
}
