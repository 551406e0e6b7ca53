// The controls of an annotation: they save themselves, say how that is going, and can be undone.
import { say } from "./messages.js";
import { flush, forget, keyOf, outbox, retry, save, unsaved } from "./outbox.js";
import { request } from "./request.js";

const typingPause = 700;
/** The edits that this page has seen saved, by key, with when. A row that was fetched earlier lacks them. */
const saved = new Map();
const undoable = [];
let progress = { at: 0 };
let typingIn;
let shownRefusal;

const controlsIn = (root) => [...root.querySelectorAll("[data-field]")];
const fieldOf = (control) => ({ url: control.closest("[data-save]").dataset.save, field: control.dataset.field });
const controlsOf = (edit, root = document) => controlsIn(root).filter((c) => keyOf(fieldOf(c)) === keyOf(edit));

function shownValue(field, root) {
  const controls = controlsOf(field, root);
  if (controls[0].matches("button")) return controls.find((button) => button.ariaPressed === "true")?.value ?? "";
  return controls[0].defaultValue;
}

function showEdit(edit) {
  for (const control of controlsOf(edit)) {
    if (control.matches("button")) control.ariaPressed = control.value === edit.value;
    else if (control.defaultValue !== edit.value) control.value = control.defaultValue = edit.value;
  }
}

/** Shows the edits that a page fetched at the time `since` lacks: those saved later, and those not saved yet. */
export function showNewerEdits(since) {
  for (const edit of saved.values()) if (edit.at >= since) showEdit(edit);
  // On a row that can no longer be changed, the saved value is shown and not the refused edit.
  for (const edit of unsaved.values()) if (!controlsOf(edit)[0]?.matches("button:disabled")) showEdit(edit);
  if (progress.at > since) document.querySelector("#review-progress").textContent = progress.text;
  showStatus();
}

function change(control, value, delay) {
  const edit = { ...fieldOf(control), address: location.pathname + location.search };
  if (control !== typingIn)
    undoable.push({ ...edit, value: shownValue(edit), output: control.closest("[data-output]")?.id });
  save({ ...edit, value }, delay);
  return { ...edit, value };
}

/** Gives a button's field that button's value. */
export function choose(button, value = button.value) {
  if (shownValue(fieldOf(button)) !== value) showEdit(change(button, value));
}

/** Takes back the last change, and returns it. */
export function undo() {
  const edit = undoable.pop();
  if (!edit) return;
  save(edit);
  showEdit(edit);
  return edit;
}

function statusButton(text, action) {
  return Object.assign(document.createElement("button"), {
    type: "button",
    className: "button small",
    textContent: text,
    onclick: action,
  });
}

function showStatus() {
  const status = document.querySelector("#save-status");
  const own = [...unsaved.values()].filter((edit) => edit.url.startsWith(status.dataset.task));
  const failed = own.find((edit) => edit.refused) ?? own.find((edit) => edit.problem);
  const state = failed ? "failed" : own.length ? "saving" : saved.size ? "saved" : "";
  const problem = failed?.problem ?? "";
  const refused = failed?.refused ? failed : undefined;
  document.querySelector("[data-undo]")?.toggleAttribute("disabled", undoable.length === 0);
  for (const control of document.querySelectorAll(".input[data-field]")) {
    control.ariaInvalid = Boolean(unsaved.get(keyOf(fieldOf(control)))?.refused);
  }
  if (status.dataset.state === state && status.title === problem && shownRefusal === refused) return;
  shownRefusal = refused;
  status.dataset.state = state;
  status.title = problem;
  status.textContent =
    { failed: say("notSaved", { problem }), saving: say("saving"), saved: say("saved") }[state] ?? "";
  if (failed) status.append(statusButton(say("tryAgain"), retry));
  if (!refused) return;
  if (!controlsOf(refused).length) status.append(statusButton(say("show"), () => location.assign(refused.address)));
  status.append(statusButton(say("discard"), () => discard(refused)));
}

function discard(edit) {
  forget(edit);
  refresh();
}

/** Fetches a page or a part of one, and returns its elements with the time at which it was asked for. */
export async function fetchPart(address) {
  const asked = performance.now();
  const response = await request(address, { askToSignIn: true }).catch(() => null);
  const template = document.createElement("template");
  if (response?.ok) template.innerHTML = await response.text().catch(() => "");
  return { asked, response, content: template.content };
}

/** Takes in what the person has changed in another tab, so that typing here does not start from an old text. */
async function refresh() {
  if (!document.querySelector("[data-field]") || document.querySelector(":modal")) return;
  const address = location.href;
  const { asked, content } = await fetchPart(address);
  for (const field of new Map(controlsIn(content).map((c) => [keyOf(fieldOf(c)), fieldOf(c)])).values()) {
    const newer = unsaved.has(keyOf(field)) || saved.get(keyOf(field))?.at >= asked;
    if (!newer) showEdit({ ...field, value: shownValue(field, content) });
  }
  // Outputs may have become final meanwhile.
  for (const control of content.querySelectorAll(".focus-form:disabled [data-field]")) {
    for (const shown of controlsOf(fieldOf(control))) shown.closest(".focus-form").disabled = true;
  }
}

outbox.addEventListener("change", showStatus);
outbox.addEventListener("saved", ({ detail: { edit, reply } }) => {
  const key = keyOf(edit);
  saved.set(key, { ...edit, value: reply.value, at: performance.now() });
  if (!unsaved.has(key) && !controlsOf(edit).includes(typingIn)) showEdit(saved.get(key));
  // The grid and each blind review count their own progress.
  const list = (url) => url.replace(/\/\d+(\/annotation)?\?.*/, "");
  if (`${location.pathname}/`.startsWith(`${list(edit.url)}/`)) {
    progress = { text: reply.progress, at: performance.now() };
    document.querySelector("#review-progress").textContent = reply.progress;
  }
  showStatus();
});

document.addEventListener("click", ({ target, detail: clicks }) => {
  const button = target.closest("button[data-field]");
  // The second half of a double click would take back the first.
  if (button && clicks < 2) choose(button, button.ariaPressed === "true" ? "" : button.value);
});

document.addEventListener("input", ({ target }) => {
  if (!target.matches("[data-field]")) return;
  // Some phones' number pads have a comma in place of the point.
  const comma = target.inputMode === "decimal" ? target.value.indexOf(",") : -1;
  if (comma >= 0) target.setRangeText(".", comma, comma + 1, "end");
  change(target, target.value, typingPause);
  target.defaultValue = target.value;
  typingIn = target;
});

document.addEventListener("focusout", ({ target }) => {
  if (target !== typingIn) return;
  typingIn = undefined;
  flush();
});

addEventListener("focus", refresh);
showNewerEdits(0);
