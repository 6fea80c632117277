// The documents and collections, as the server last listed them. Every view reads this one copy.

import { get } from "./api.js";

const PAGE = 1000;
const BUSY_POLL = 500; // ms, and one more for each document, since the whole list is fetched
const IDLE_POLL = 30_000;
const NAMES = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

export const isPending = (document) => document.status === "queued" || document.status === "processing";
export const SAMPLE = " (sample)"; // ends the names of generated reports and of their collections
export const isSample = (document) => document.name.endsWith(`${SAMPLE}.pdf`);
export const byName = (a, b) => NAMES.compare(a.name, b.name);

const when = (document) => document.period_end ?? (document.period_year ? `${document.period_year}-12-31` : "9");
export const byTime = (a, b) => when(a).localeCompare(when(b)) || byName(a, b);

async function allDocuments() {
  const documents = [];
  let cursor = "";
  do {
    const reply = await get("v1/documents", { limit: PAGE, cursor });
    documents.push(...reply.documents);
    cursor = reply.next;
  } while (cursor);
  return documents;
}

class Library extends EventTarget {
  documents = [];
  collections = [];
  limits = {};
  #due = Infinity; // when the lists will next be fetched
  #byId = new Map();
  #listed = "";
  #asked = 0;
  #answered = 0;
  #timer;

  find(id) {
    return this.#byId.get(id);
  }

  nameOf(id) {
    return this.find(id)?.name ?? "A deleted document";
  }

  /** A collection's documents, or all of them. */
  within(collection) {
    return this.documents.filter((document) => !collection || document.collections.includes(collection));
  }

  ready(collection) {
    return this.within(collection).filter((document) => document.status === "ready");
  }

  /** `event` is "change", or "contents" for only those changes that can alter a search's answer. */
  watch(event, signal, listener) {
    this.addEventListener(event, listener, { signal });
  }

  async refresh() {
    const turn = ++this.#asked;
    this.#cancelRefresh();
    try {
      const [documents, { collections }] = await Promise.all([allDocuments(), get("v1/collections")]);
      if (turn > this.#answered) {
        this.#answered = turn;
        this.#adopt(documents, collections);
      }
    } finally {
      this.#refreshIn(this.documents.some(isPending) ? BUSY_POLL + this.documents.length : IDLE_POLL);
    }
  }

  /** After an upload. A burst of them shares one fetch. */
  refreshSoon() {
    this.#refreshIn(this.documents.length);
  }

  /** Unless one is due sooner: a fetch that ends must not put off one that was asked for while it ran. */
  #refreshIn(delay) {
    if (this.#due <= Date.now() + delay) return;
    this.#cancelRefresh();
    this.#due = Date.now() + delay;
    this.#timer = setTimeout(() => {
      this.#cancelRefresh();
      if (document.hidden) this.#refreshIn(BUSY_POLL);
      else this.refresh().catch(() => {});
    }, delay);
  }

  #cancelRefresh() {
    clearTimeout(this.#timer);
    this.#due = Infinity;
  }

  #adopt(documents, collections) {
    const listed = JSON.stringify([documents, collections]);
    if (listed === this.#listed) return;
    const contents = () => JSON.stringify(this.ready().map((document) => [document.id, document.collections]));
    const before = contents();
    Object.assign(this, { documents, collections });
    this.#listed = listed;
    this.#byId = new Map(documents.map((document) => [document.id, document]));
    if (contents() !== before) this.dispatchEvent(new Event("contents"));
    this.dispatchEvent(new Event("change"));
  }
}

export const library = new Library();
