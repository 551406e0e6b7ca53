// Keeps the wizard's form across Back and reload. It belongs to the history entry, so a new task starts clean.
import { afterSignIn, storageKey } from "./keep.js";
import { form, serialize } from "./wizard_form.js";

// Otherwise htmx would put its own state in the history entry at each swap.
window.htmx.config.history = false;

// The sign-in page takes the place of the history entry, so the storage names the latest key too.
const latest = storageKey("wizard");
const interrupted = afterSignIn ? sessionStorage.getItem(latest) : null;
const key = history.state?.wizard ?? interrupted ?? `wizard-${Date.now()}-${Math.random()}`;
history.replaceState({ wizard: key, step: history.state?.step ?? form.elements.step.value }, "");
let finished = false;

/** Returns the form as it was last seen in this entry, if it was ever changed. */
export function remembered() {
  const saved = sessionStorage.getItem(key);
  if (!saved) return undefined;
  const fields = new URLSearchParams(saved);
  fields.set("step", history.state.step);
  return fields.toString();
}

export function remember() {
  if (finished) return;
  try {
    sessionStorage.setItem(key, serialize());
    sessionStorage.setItem(latest, key);
  } catch {
    // Storage is full. The form itself is unharmed, and an older copy would only mislead.
    sessionStorage.removeItem(key);
  }
}

/** Drops the copy once the task has been stored. */
export function forget() {
  finished = true;
  sessionStorage.removeItem(key);
}

/** Gives the step in view a history entry, so that Back returns to the other. */
export function enterStep() {
  const step = form.elements.step.value;
  if (history.state?.step !== step) history.pushState({ wizard: key, step }, "");
}

window.addEventListener("popstate", ({ state }) => {
  if (state?.step) form.elements.step.value = state.step;
});

window.addEventListener("pageshow", ({ persisted }) => {
  if (persisted && finished) location.reload();
});

form.elements.step.value = history.state.step;
