// The keyboard of the grid and the focus view. An element names its keys in data-key.
import { choose } from "./annotate.js";
import { keyName } from "./key_name.js";
import { withStorage } from "./outbox.js";
import { checkScore, endScore, isScoreKey, noteKeyWhileLoading, typeScore } from "./scores.js";

const moveOnBox = document.querySelector("#move-on");
moveOnBox.checked = !withStorage((storage) => storage.assayStay);
moveOnBox.onchange = () => withStorage((storage) => storage.setItem("assayStay", moveOnBox.checked ? "" : "stay"));

/** Returns the output that keys act on. */
export const current = () => document.querySelector("[data-output].current");

/** Makes an output the current one, if there is one. */
export function select(output, options) {
  // The arrow keys then scroll a long output.
  (output?.querySelector(".focus-text") ?? output)?.focus(options);
  mark(output);
  return output;
}

function mark(output) {
  if (!output) return;
  current()?.classList.remove("current");
  output.classList.add("current");
}

document.addEventListener("focusin", ({ target }) => mark(target.closest("[data-output]")));

/** Returns the next output within root that can be rated and that the filter is about. */
export function nextOutputToRate(root) {
  const outputs = [...root.querySelectorAll("[data-output]")];
  return outputs.slice(outputs.indexOf(current()) + 1).find((output) => output.matches("[data-stop]"));
}

function moveSideways(step) {
  const outputs = [...(current()?.parentElement.querySelectorAll("[data-output]") ?? [])];
  select(outputs[outputs.indexOf(current()) + step]);
}

/** Looks for a key in the current output, then in its row of the grid, then in the rest of the page. */
function find(key) {
  const row = current()?.closest("tr");
  const reachable = (e) => (e.closest("[data-output]") ?? current()) === current() && (e.closest("tr") ?? row) === row;
  return [...document.querySelectorAll(`[data-key~="${CSS.escape(key)}"]`)].find(
    (element) => reachable(element) && !element.matches(":disabled"),
  );
}

function press(element, event, view) {
  if (element.matches("input, textarea")) {
    element.focus();
    if (element.dataset.min) element.select();
    return event.preventDefault();
  }
  event.preventDefault();
  if (event.repeat) return; // a held key must not rate rows unseen
  if (!element.dataset.field) {
    if (element.popoverTargetElement) element.focus();
    return element.click();
  }
  choose(element);
  if (moveOnBox.checked) element.dataset.field === "best" ? view.nextRow() : view.moveOn();
}

/** Takes a key as a part of the current output's score, and returns whether it was one. */
function scoreByKey(key, event, view) {
  const control = current()?.querySelector("[data-keyed], [data-min][data-key]");
  if (!control || control.closest(":disabled") || key === "shift") return false;
  let whole;
  if (isScoreKey(key)) {
    whole = !event.repeat && typeScore(key, control); // a held key must not rate rows unseen
  } else {
    whole = endScore(control) && key === "enter";
    if (!whole) return false;
  }
  if (whole && moveOnBox.checked) view.moveOn();
  return true;
}

function whileTyping(event, view) {
  const field = event.target;
  if (event.key === "Escape") {
    if (!select(field.closest("[data-output]"))) field.blur();
  } else if (event.key === "Enter" && field.dataset.field) {
    const onward = event.ctrlKey || event.metaKey || (field.dataset.min && moveOnBox.checked);
    if (!onward && field.matches("textarea")) return;
    event.preventDefault();
    if (field.dataset.min && !checkScore(field)) return;
    select(field.closest("[data-output]"));
    if (onward) view.moveOn();
  }
}

/**
 * Gives a page its keys. The view says what moveOn, nextRow, previousRow and undo do there, and whether it is busy.
 * It may add keys of its own.
 */
export function listen(view) {
  const keys = {
    j: view.nextRow,
    k: view.previousRow,
    arrowleft: () => moveSideways(-1),
    arrowright: () => moveSideways(1),
    ...view.keys,
  };
  document.addEventListener("click", ({ target }) => target.closest("[data-undo]") && view.undo());
  document.addEventListener("keydown", (event) => {
    if (!event.key || event.altKey) return;
    const key = keyName(event);
    if (view.busy?.()) return noteKeyWhileLoading(key);
    if (document.querySelector(":modal, :popover-open:not(#toast)")) return;
    if (event.target.matches("input, textarea, select")) return whileTyping(event, view);
    if (!event.ctrlKey && !event.metaKey && scoreByKey(key, event, view)) return event.preventDefault();
    const action = event.ctrlKey || event.metaKey ? { enter: view.moveOn, z: view.undo }[key] : keys[key];
    if (action && !(action === keys.enter && event.target.closest("a, button, summary"))) {
      event.preventDefault();
      action(event);
    } else if (!event.ctrlKey && !event.metaKey && find(key)) {
      press(find(key), event, view);
    }
  });
}
