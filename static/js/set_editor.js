// A set's page: it saves, discards, pastes and turns pages around a Grid.
import { askFirst } from "./confirm.js";
import { say } from "./messages.js";
import { failureText, request } from "./request.js";
import { Draft } from "./set_draft.js";
import { Grid } from "./set_grid.js";
import { hideFailure, showFailure } from "./toast.js";

const root = document.querySelector("#set-editor");
const bar = document.querySelector("#set-bar");
const pasteDialog = document.querySelector("#set-paste");
const version = Number(root?.dataset.version);
const draft = root && new Draft(root.dataset.address, version);
const grid = root && new Grid(root, draft, { wholeRow, onChange });
/** Whether the page is being left for another of Assay's, in this tab, where the draft is still to be found. */
let staying = false;

/** Resolves to { reply }, which is read as JSON or as text, or else to { problem, status }. */
async function ask(path, { body, as = "json" } = {}) {
  const options = body && {
    method: "POST",
    body: JSON.stringify(body),
    headers: { "Content-Type": "application/json" },
  };
  const response = await request(root.dataset.address + path, { askToSignIn: true, ...options }).catch(() => null);
  const reply = response?.ok ? await response[as]().catch(() => null) : null;
  return reply ? { reply } : { problem: await failureText(response), status: response?.status };
}

async function wholeRow(position) {
  const { reply, problem } = await ask(`/rows?version=${version}&per_page=1&page=${position + 1}`);
  if (problem) showFailure(problem);
  return reply?.items[0].cells;
}

function onChange() {
  draft.store();
  const counts = [
    draft.changed && say("rowsChanged", { count: draft.changed }),
    draft.added.length && say("rowsAdded", { count: draft.added.length }),
    draft.deleted.size && say("rowsRemoved", { count: draft.deleted.size }),
  ];
  bar.hidden = draft.empty;
  if (bar.querySelector("[data-do=reload]").hidden) showProblem("");
  bar.querySelector("[role=status]").textContent = draft.empty
    ? ""
    : counts.filter(Boolean).reduce((a, b) => say("comma", { a, b }));
}

function showProblem(problem, stale = false) {
  bar.querySelector(".problem").textContent = problem;
  bar.querySelector("[data-do=save]").hidden = stale;
  bar.querySelector("[data-do=reload]").hidden = !stale;
}

/** Adds the rows in some pasted text, and resolves to the problem with it, if any. */
async function paste(text) {
  const { reply, problem } = await ask(`/paste?version=${version}`, { body: { paste: text } });
  if (problem) return problem;
  draft.added = draft.added.filter((cells) => Object.values(cells).some(Boolean));
  pasteDialog.close();
  hideFailure();
  grid.add(reply).focus();
}

async function turnPage(link) {
  const page = new URL(link.href).searchParams.get("page");
  const { reply, problem } = await ask(`?version=${version}&page=${page}`, { as: "text" });
  if (problem) return showFailure(problem, () => turnPage(link));
  hideFailure();
  document.querySelector("#set-rows").outerHTML = reply;
  history.replaceState(null, "", `?page=${page}`);
  grid.draw();
  (root.querySelector(`a[rel=${link.rel}]`) ?? root.querySelector(".set-cell"))?.focus({ preventScroll: true });
  root.scrollIntoView({ block: "start" });
}

const actions = {
  add: () => grid.edit(grid.add([{}])),
  delete: (button) => grid.toggleDeleted(button.closest("tr")),
  openPaste: () => pasteDialog.showModal(),
  reload() {
    staying = true;
    const page = new URLSearchParams(location.search).get("page");
    location.replace(root.dataset.address + (page ? `?page=${page}` : ""));
  },
  async save() {
    // Whatever was typed during the request would be dropped with the draft.
    root.inert = true;
    const { reply, problem, status } = await ask("/edit", { body: draft });
    if (reply) {
      draft.clear();
      return actions.reload();
    }
    root.inert = false;
    showProblem(problem, status === 409);
    bar.querySelector(".primary:not([hidden])").focus();
  },
  async discard() {
    const confirmText = bar.querySelector("[role=status]").textContent;
    if (!(await askFirst({ confirmTitle: say("discardEdits"), confirmText, confirmButton: say("discard") }))) return;
    draft.clear();
    actions.reload();
  },
};

function onPaste(event) {
  if (document.querySelector(":modal")) return;
  const text = event.clipboardData.getData("text/plain");
  const field = event.target.closest?.("textarea, input");
  // In an open cell a paste is that cell's text, unless it is several cells and the row is new and still blank.
  const added = draft.added[field?.closest("tr")?.dataset.added];
  if (!text || (field && !(added && text.includes("\t") && !Object.values(added).some(Boolean)))) return;
  event.preventDefault();
  paste(text).then((problem) => problem && showFailure(problem));
}

/** Moves a draft of another version onto the one that is shown. Until then its row numbers may mean other rows. */
async function catchUp() {
  root.inert = true;
  const { reply, problem } = await ask(`/rebase?version=${version}`, { body: draft });
  if (problem) return showFailure(problem, catchUp);
  draft.take(reply.edit);
  root.inert = false;
  root.querySelector("#set-notes .text").textContent = reply.notes;
  root.querySelector("#set-notes").hidden = false;
  grid.draw();
  onChange();
}

function start() {
  root.addEventListener("click", (event) => {
    const [button, link] = [event.target.closest("[data-do]"), event.target.closest("nav a")];
    if (button) actions[button.dataset.do](button);
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    turnPage(link);
  });
  document.addEventListener("paste", onPaste);
  pasteDialog.addEventListener("submit", async (event) => {
    if (event.submitter.value === "cancel") return;
    event.preventDefault();
    const field = event.target.elements.paste;
    event.submitter.disabled = true;
    const problem = await paste(field.value);
    event.submitter.disabled = false;
    pasteDialog.querySelector("[role=alert]").textContent = problem ?? "";
    if (!problem) field.value = "";
  });
  // Closing the tab empties its storage.
  document.addEventListener("click", ({ target, ctrlKey, metaKey, shiftKey }) => {
    const link = target.closest("a:not(#set-rows nav a, [href*='/download'], [href^='#'], [target])");
    staying ||= Boolean(link) && !ctrlKey && !metaKey && !shiftKey;
  });
  window.addEventListener("beforeunload", (event) => {
    if (!draft.empty && !(staying && draft.stored)) event.preventDefault();
    staying = false;
  });
  if (draft.version !== version) return catchUp();
  grid.draw();
  onChange();
}

if (root) start();
