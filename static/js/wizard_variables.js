// Inserts a variable at the cursor: by a click on it, or by a shortcut with its number.
import { form } from "./wizard_form.js";

// On a Mac, Alt and a digit types a character on many keyboards, braces among them.
const isMac = navigator.userAgent.includes("Mac");

function insert(button) {
  const field = button.closest("[data-variables]").querySelector("textarea");
  button.closest(".menu")?.hidePopover();
  field.focus();
  // Unlike setting the value, this can be undone, and it raises the input event.
  document.execCommand("insertText", false, button.dataset.insert);
}

form.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-insert]");
  if (button) insert(button);
});

form.addEventListener("keydown", (event) => {
  const digit = /^Digit([1-9])$/.exec(event.code)?.[1];
  const held = isMac ? event.ctrlKey && !event.altKey : event.altKey && !event.ctrlKey;
  if (!digit || !held || event.shiftKey || event.metaKey) return;
  const button = event.target.closest("[data-variables]")?.querySelectorAll("[data-insert]")[digit - 1];
  if (!button) return;
  event.preventDefault();
  insert(button);
});
