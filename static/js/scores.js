// Typing a score. Every character counts: the 5 of ".5" or the 1 of "-1" is never taken for a score of its own.

import { choose } from "./annotate.js";
import { say } from "./messages.js";
import { hideFailure, showFailure } from "./toast.js";

/** Characters that follow each other within this time belong to one number. */
const pauseMilliseconds = 1000;
/** The number being typed. Its control is missing if it began while a row was loading. */
let typed = { text: "", at: 0 };
let errorShown = false;

/** A comma counts, so that "0,5" is refused and not read as 5. */
export const isScoreKey = (key) => /^[\d.,+-]$/.test(key);
const recent = () => performance.now() - typed.at < pauseMilliseconds;
/** Spells the start of a number as the buttons' values do. */
const spelled = (text) => text.replace(/^\+/, "").replace(/^(-?)\./, (_, sign) => `${sign}0.`);
const buttonsStarting = (text, group) => [...group.children].filter(({ value }) => value.startsWith(spelled(text)));

/** Remembers a key that was pressed while a row was loading, in case the rest of its number follows. */
export function noteKeyWhileLoading(key) {
  typed = { text: isScoreKey(key) ? (recent() ? typed.text : "") + key : "", at: performance.now() };
}

/**
 * Adds a character to the score in a control: a text field or a group of buttons.
 * It returns whether the score is whole, which it is once it names a button and nothing more could follow.
 */
export function typeScore(key, control) {
  const before = (typed.control ?? control) === control ? typed.text : "";
  const isField = control.matches("input");
  const continues = recent() || (typed.control && !isField && buttonsStarting(before + key, control).length);
  const text = continues ? before + key : key;
  typed = { text: "", at: 0 };
  if (isField) {
    control.focus();
    control.value = text;
    control.dispatchEvent(new Event("input", { bubbles: true }));
    return false;
  }
  const possible = buttonsStarting(text, control);
  const button = possible.find(({ value }) => value === spelled(text));
  if (possible.length === 0) showFailure(say("notAScore", { typed: text }));
  else if (errorShown) hideFailure();
  errorShown = possible.length === 0;
  if (button) choose(button);
  if (button && possible.length === 1) return true;
  typed = { text, at: performance.now(), control, chosen: Boolean(button) };
  return false;
}

/** Ends the number being typed, and returns whether it had chosen one of a control's buttons. */
export function endScore(control) {
  const chosen = typed.control === control && typed.chosen;
  typed = { text: "", at: 0 };
  return chosen;
}

/** Returns whether a score's field is blank or within its range, and says so beside it if not. */
export function checkScore(field) {
  const { min, max } = field.dataset;
  const score = Number(field.value);
  const fits = field.value === "" || (score >= Number(min) && score <= Number(max));
  field.setCustomValidity(fits ? "" : say("outOfRange", { min, max }));
  field.addEventListener("input", () => field.setCustomValidity(""), { once: true });
  return field.reportValidity();
}
