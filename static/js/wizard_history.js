// The wizard's entries in the tab's history. Each holds a step, and the name under which the form is remembered,
// so that Back returns to the step before and a new task starts empty.
import { afterSignIn, forget, recall, remember } from "./form_memory.js";
import { form, serialize } from "./wizard_form.js";

// Otherwise htmx would put its own state in the history entry at each swap.
window.htmx.config.history = false;

// The sign-in page takes the place of the history entry, so the latest name is remembered too.
const interrupted = afterSignIn ? recall("latest wizard") : null;
const name = history.state?.wizard ?? interrupted ?? `wizard-${Date.now()}-${Math.random()}`;
history.replaceState({ wizard: name, step: history.state?.step ?? form.elements.step.value }, "");
form.elements.step.value = history.state.step;
let taskStored = false;

/** Returns the form as it was last seen in this entry, if it was ever changed. */
export function recallForm() {
  const saved = recall(name);
  if (!saved) return undefined;
  const fields = new URLSearchParams(saved);
  fields.set("step", history.state.step);
  return fields.toString();
}

export function rememberForm() {
  if (taskStored) return;
  remember(name, serialize());
  remember("latest wizard", name);
}

/** Drops the copy once the task has been stored. */
export function forgetForm() {
  taskStored = true;
  forget(name);
}

/** Gives the step in view a history entry, so that Back returns to the other. */
export function enterStep() {
  const step = form.elements.step.value;
  if (history.state?.step !== step) history.pushState({ wizard: name, step }, "");
}

window.addEventListener("popstate", ({ state }) => {
  if (state?.step) form.elements.step.value = state.step;
});

window.addEventListener("pageshow", ({ persisted }) => {
  if (persisted && taskStored) location.reload();
});
