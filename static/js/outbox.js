// Edits on their way to the server. Each stays in the browser's storage until the server has it, so that neither
// a failure nor a closed tab loses one. The server orders edits by their stamps, so sending one twice does no harm.
import { failureText, request } from "./request.js";

const { user, task } = document.querySelector("#save-status").dataset;
const prefix = `assay-edit ${user} `;
const timeoutMilliseconds = 10_000;
const longestWait = 15_000;

/** Says "change" when the state changes, and "saved" with each edit and the server's reply to it. */
export const outbox = new EventTarget();
/**
 * The edits that are not saved, by key: the newest for each field. One that failed has a problem, in words.
 * If it is also refused, it is not sent again unless the person asks. No edit's problem holds up another.
 */
export const unsaved = new Map();

let sending = false;
let timer;
let wait = 0;
let lastTick = 0;
let storageWorks = true;

export const keyOf = ({ url, field }) => `${url} ${field}`;
const unrefused = () => [...unsaved.values()].filter((edit) => !edit.refused);
const untried = () => unrefused().some((edit) => !edit.problem);
/** Whether a status says that sending the same again cannot help. */
const refuses = (status) => status >= 400 && status < 500 && ![401, 408, 429].includes(status);

/** Runs an action on the storage, which may be switched off or full. */
export function withStorage(action) {
  try {
    return action(localStorage);
  } catch {
    storageWorks = false;
  }
}

const clock = withStorage((storage) => (storage.assayClock ??= String(Math.random()))) ?? String(Math.random());

function nextTick() {
  lastTick = Math.max(Date.now(), lastTick + 1, Number(withStorage((storage) => storage.assayTick) ?? 0) + 1);
  withStorage((storage) => storage.setItem("assayTick", lastTick));
  return lastTick;
}

/** Queues an edit { url, field, value, address }, to be sent within delay milliseconds of the last. */
export function save(change, delay = 0) {
  const edit = { ...change, tick: nextTick(), made: Date.now() };
  unsaved.set(keyOf(edit), edit);
  withStorage((storage) => storage.setItem(prefix + keyOf(edit), JSON.stringify(edit)));
  sendAfter(delay);
  outbox.dispatchEvent(new Event("change"));
}

/** Forgets an edit, but not a newer one of the same field, from this tab or another. */
export function forget(edit) {
  const key = keyOf(edit);
  if (unsaved.get(key) === edit) unsaved.delete(key);
  withStorage(
    (storage) => JSON.parse(storage.getItem(prefix + key))?.tick === edit.tick && storage.removeItem(prefix + key),
  );
  outbox.dispatchEvent(new Event("change"));
}

function sendAfter(delay) {
  clearTimeout(timer);
  timer = setTimeout(flush, delay);
}

function post({ url, field, value, tick, made }) {
  const body = new URLSearchParams({ field, value, user, clock, tick, age: Date.now() - made });
  const signal = AbortSignal.timeout(timeoutMilliseconds);
  // Browsers let only small requests outlive their page.
  return request(url, { method: "POST", body, signal, keepalive: value.length < 4000 });
}

/** Sends an edit, and resolves to the reply's status, or to undefined if none came. */
async function send(edit) {
  const response = await post(edit).catch(() => null);
  const reply = response?.ok && (await response.json().catch(() => null));
  if (reply) {
    forget(edit);
    outbox.dispatchEvent(new CustomEvent("saved", { detail: { edit, reply } }));
  } else if (response?.status === 404 && !edit.url.startsWith(task)) {
    forget(edit);
  } else {
    edit.refused = refuses(response?.status);
    edit.problem = await failureText(response);
    edit.failedAt = performance.now();
    outbox.dispatchEvent(new Event("change"));
  }
  return response?.status;
}

/** Sends what is unsaved now. */
export async function flush() {
  if (sending) return;
  sending = true;
  clearTimeout(timer);
  // What has failed goes last, in case it is the edit itself that breaks the connection.
  const edits = unrefused().sort((a, b) => (a.failedAt ?? 0) - (b.failedAt ?? 0));
  let status;
  while (edits.length) {
    const edit = edits.shift();
    if (unsaved.get(keyOf(edit)) !== edit) continue;
    status = await send(edit);
    if (!status || status === 401) for (const skipped of edits.splice(0)) skipped.problem = edit.problem;
  }
  sending = false;
  wait = unrefused().some((edit) => edit.problem) ? Math.min(2 * wait || 1000, longestWait) : 0;
  // Trying again by itself would keep asking for a password that the person has declined to give.
  if (status !== 401 && unrefused().length) sendAfter(untried() ? 0 : wait);
  outbox.dispatchEvent(new Event("change"));
}

/** Sends everything that is unsaved again, even what was refused. */
export function retry() {
  for (const edit of unsaved.values()) edit.refused = false;
  flush();
}

/** Resolves once every edit is saved or has a problem. */
export async function whenSaved() {
  for (flush(); sending || untried(); ) {
    await new Promise((resolve) => outbox.addEventListener("change", resolve, { once: true }));
    if (untried()) flush();
  }
}

for (const [key, text] of withStorage(Object.entries) ?? []) {
  if (key.startsWith(prefix)) unsaved.set(key.slice(prefix.length), JSON.parse(text));
}
sendAfter(0);

addEventListener("online", flush);
addEventListener("pagehide", () => {
  for (const edit of unrefused()) post(edit).catch(() => null);
});
addEventListener("beforeunload", (event) => unsaved.size > 0 && !storageWorks && event.preventDefault());
