// Sending PDFs, a few at a time. The tray stays in view, so uploads carry on while the user reads.

import { postForm, Problem } from "../core/api.js";
import { fill, h, pause } from "../core/dom.js";
import * as format from "../core/format.js";
import { library } from "../core/library.js";

import { button, iconButton } from "../parts/controls.js";
import { reporting, toast } from "../parts/notices.js";

const AT_ONCE = 3;
const BUSY_PAUSE_MS = 2000;

const queue = [];
let sending = 0;
let tally = { added: 0, known: 0 };

const summary = h("p.tray-title", { role: "status" });
const rows = h("ul");
const dismissAll = iconButton("close", "Dismiss all", { onclick: () => (fill(rows), showSummary()) });
export const uploadTray = h(
  "section.tray",
  { "aria-label": "Uploads", hidden: true },
  h("header", summary, dismissAll),
  rows,
);

function upload(files, collection) {
  queue.push(...files.map((file) => ({ file, collection })));
  sendNext();
}

function showSummary() {
  const left = queue.length + sending;
  uploadTray.hidden = !left && !rows.children.length;
  dismissAll.hidden = left > 0;
  const refused = `${format.count(rows.children.length, "file was", "files were")} not added`;
  summary.textContent = left ? `Uploading ${format.count(left, "file")}…` : refused;
}

function sendNext() {
  while (sending < AT_ONCE && queue.length) {
    sending++;
    send(queue.shift()).finally(() => (sending--, sendNext()));
  }
  showSummary();
  if (sending) return;
  const { added, known } = tally;
  const already = known > 0 && `${format.count(known, "file was", "files were")} in the library already.`;
  if (added + known) toast([added > 0 && `Added ${format.count(added, "PDF")}.`, already].filter(Boolean).join(" "));
  tally = { added: 0, known: 0 };
}

async function send(job) {
  const progress = h("progress", { value: 0, "aria-label": `Sending ${job.file.name}` });
  const row = rows.appendChild(h("li", h("span.name", job.file.name), progress));
  try {
    const status = await transmit(job, (share) => (progress.value = share || 0));
    tally[status === 200 ? "known" : "added"]++;
    row.remove();
    library.refreshSoon();
  } catch (error) {
    showRefusal(row, job, error);
  }
}

async function transmit({ file, collection, password }, onProgress) {
  const limit = library.limits.max_upload_mb; // checked here, since a browser hides a refusal that comes mid-send
  if (file.size > limit * 2 ** 20) {
    throw new Problem("too_large", `The file is larger than ${limit} MB. Split it, or raise SPANGRAPH_MAX_UPLOAD_MB.`);
  }
  const form = new FormData();
  Object.entries({ file, collection, password }).forEach(([name, value]) => value && form.append(name, value));
  for (;;) {
    try {
      return await postForm("v1/documents", form, onProgress);
    } catch (error) {
      if (error.code !== "overloaded") throw error;
      await pause(BUSY_PAUSE_MS);
    }
  }
}

function showRefusal(row, job, error) {
  const dismiss = () => (row.remove(), showSummary());
  const password = h("input", { type: "password", required: true, "aria-label": `Password for ${job.file.name}` });
  const again = (event) => {
    event.preventDefault();
    row.remove();
    queue.push({ ...job, password: password.value });
    sendNext();
  };
  const remedies = {
    password_required: h("form.unlock", { onsubmit: again }, password, button("Unlock", { type: "submit" })),
    unreachable: h("div", button("Try again", { onclick: again })),
  };
  const close = iconButton("close", `Dismiss ${job.file.name}`, { onclick: dismiss });
  fill(
    row,
    h("span.name", job.file.name),
    close,
    h("p.refusal", { role: "alert" }, error.message),
    remedies[error.code],
  );
}

export function addButton(collection, attributes) {
  const onchange = () => {
    upload([...input.files], collection);
    input.value = "";
  };
  const input = h("input", { type: "file", accept: ".pdf,application/pdf", multiple: true, hidden: true, onchange });
  return [button("Add PDFs", { icon: "upload", onclick: () => input.click(), ...attributes }), input];
}

/** A dropped file, or the PDFs anywhere inside a dropped folder. */
async function filesOf(entry) {
  if (entry.isFile) return [await new Promise((...settle) => entry.file(...settle))];
  const [reader, files] = [entry.createReader(), []];
  for (let batch; (batch = await new Promise((...settle) => reader.readEntries(...settle))).length;) {
    for (const child of batch)
      if (child.isDirectory || /\.pdf$/i.test(child.name)) files.push(...(await filesOf(child)));
  }
  return files;
}

/** Files dropped anywhere are added, to the collection that `target` gives if it gives one. */
export function acceptDrops(target) {
  const root = document.documentElement;

  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    root.dataset.drop = target() ? `Drop to add to ${target()}` : "Drop to add to the library";
  });
  addEventListener("dragleave", (event) => event.relatedTarget || delete root.dataset.drop);
  const onDrop = async (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    delete root.dataset.drop;
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    const found = items.map((item) => (item.webkitGetAsEntry() ? filesOf(item.webkitGetAsEntry()) : item.getAsFile()));
    const [collection, files] = [target(), (await Promise.all(found)).flat()];
    if (files.length) upload(files, collection);
    else toast("There are no PDFs in what you dropped.", { failed: true });
  };
  addEventListener("drop", reporting(onDrop));
  addEventListener("beforeunload", (event) => sending && event.preventDefault());
}
