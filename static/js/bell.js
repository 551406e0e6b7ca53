// The bell, and the downloads that arrive through it. It asks for news only while some is expected.
import { failureText, request } from "./request.js";
import { showFailure } from "./toast.js";

const bell = document.querySelector("#bell");
const panel = document.querySelector("#bell-panel");
/** The exports asked for on this page, whose files are saved as soon as they are ready. */
const awaited = new Set();
const sending = new Set();
let announced = Number(bell?.dataset.latest);
let requests = 0;
let timer;

const entryOf = (exportID) => panel.querySelector(`[data-export-id="${exportID}"]`);

function schedule() {
  clearTimeout(timer);
  if (!bell.hasAttribute("data-expecting")) return;
  if (panel.querySelector(".spinner")) timer = setTimeout(refresh, 1000);
  else if (!document.hidden) timer = setTimeout(refresh, 5000);
}

/** Fetches the entries. A failure is shown only if the person asked for them. */
async function refresh(asked = false) {
  const number = ++requests;
  const url = bell.dataset.url;
  const sent = asked ? request(url, { askToSignIn: true }) : fetch(url, { headers: { "HX-Request": "true" } });
  const response = await sent.catch(() => null);
  const text = await response?.text().catch(() => undefined);
  if (number !== requests) return;
  if (response?.ok && text) {
    await window.htmx.swap({ text, target: bell, sourceElement: bell, swap: "outerMorph" });
    deliver();
    announce();
  } else if (asked) {
    showFailure(await failureText(response, text), () => refresh(true));
  }
  if (!response || response.ok || response.status >= 500) schedule();
}

function deliver() {
  for (const id of awaited) {
    const entry = entryOf(id);
    if (entry?.querySelector(".spinner")) continue;
    awaited.delete(id);
    entry?.querySelector("[download]")?.click();
  }
}

function announce() {
  const news = [...panel.querySelectorAll(".unread")].filter((entry) => Number(entry.dataset.id) > announced);
  if (news.length === 0) return;
  announced = Number(news[0].dataset.id);
  const line = (entry) => Object.assign(document.createElement("p"), { textContent: entry.dataset.news });
  document.querySelector("#bell-news").replaceChildren(...news.map(line));
}

async function send(form) {
  const response = await request(form.action, { method: "POST" }).catch(() => null);
  if (!response?.ok) return showFailure(await failureText(response), () => send(form));
  if (!form.hasAttribute("data-export")) return refresh(true);
  const id = await response.text();
  awaited.add(id);
  await refresh(true);
  if (!entryOf(id)?.querySelector("[download]")) panel.togglePopover(true);
}

if (bell) {
  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (!form.matches("[data-export], #bell-read")) return;
    event.preventDefault();
    const address = form.action;
    if (sending.has(address)) return;
    sending.add(address);
    send(form).finally(() => sending.delete(address));
  });
  panel.addEventListener("click", async ({ target }) => {
    const entry = target.closest("a")?.closest(".unread");
    if (!entry) return;
    await fetch(entry.dataset.readUrl, { method: "POST", headers: { "HX-Request": "true" }, keepalive: true }).catch(
      () => {},
    );
    refresh();
  });
  panel.addEventListener("toggle", ({ newState }) => newState === "open" && refresh(true));
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
  schedule();
}
