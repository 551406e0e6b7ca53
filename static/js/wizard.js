// The task wizard. The server draws the form; this sends it each change, and keeps what was typed.
import { askFirst } from "./confirm.js";
import { filterSets, form, goToField } from "./wizard_form.js";
import { enterStep, recallForm, rememberForm } from "./wizard_history.js";
import { act, refresh, restore, tryRows } from "./wizard_send.js";
import "./wizard_variables.js";

const typingPauseMilliseconds = 500;
let pause;

form.addEventListener("input", ({ target }) => {
  if (target.id === "set-search") return filterSets();
  if (target.name === "step") return enterStep();
  rememberForm();
  clearTimeout(pause);
  pause = setTimeout(refresh, target.matches("select, [type=radio], [type=checkbox]") ? 0 : typingPauseMilliseconds);
});

form.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  // The second half of a double click would land on whatever the first has moved under the pointer.
  if (button?.type === "submit" && event.detail > 1) event.preventDefault();
  if (button?.dataset.show !== undefined) {
    goToField(button.dataset.show);
    enterStep();
  }
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const button = event.submitter;
  if (!button || (button.dataset.confirmText && !(await askFirst(button.dataset)))) return;
  if (button.id === "try") return tryRows(button);
  clearTimeout(pause);
  const address = button.getAttribute("formaction");
  act({ address, button, fields: button.name ? { [button.name]: button.value } : {} });
});

document.addEventListener("set-imported", ({ detail }) =>
  act({ fields: { do: `add-set  ${detail.name}` }, wait: true }),
);

// A model or an application may have been added in another tab.
document.addEventListener("visibilitychange", () => document.hidden || refresh());

const remembered = recallForm();
if (remembered) restore(remembered);
