// Reads a form's fields and puts them back. Of a secret or a file, only the fact that there was one is read.
import { say } from "./messages.js";

const fields = "[name]:is(input, select, textarea):not([type=hidden], [autocomplete=current-password]), [data-keep]";

const isCheckable = (field) => ["checkbox", "radio"].includes(field.type);
const isPrivate = (field) => ["password", "file"].includes(field.type);
const fieldName = (field) => (isCheckable(field) ? `${field.name}=${field.value}` : field.name);

const markedLost = (field) => field.nextElementSibling?.matches(".lost") ?? false;

function read(field) {
  if (isCheckable(field)) return field.checked;
  return isPrivate(field) ? field.value !== "" || markedLost(field) : field.value;
}

function initial(field) {
  if (field.matches("select")) return (field.querySelector("[selected]") ?? field.options[0])?.value;
  return isCheckable(field) ? field.defaultChecked : field.defaultValue;
}

// The event is sent even if the browser has restored the value itself, since it then sends none.
function write(field, value) {
  if (isPrivate(field)) return value && !read(field) && markLost(field);
  if (value === read(field) && value === initial(field)) return;
  if (field.matches("select") && ![...field.options].some((option) => option.value === value)) return;
  field[isCheckable(field) ? "checked" : "value"] = value;
  field.dispatchEvent(new Event(field.matches("select") ? "change" : "input", { bubbles: true }));
}

function markLost(field) {
  const textContent = say("secretLost");
  const note = Object.assign(document.createElement("p"), { className: "hint lost", role: "status", textContent });
  field.after(note);
  field.addEventListener("input", () => note.remove(), { once: true });
}

/** Returns the values of a form's fields, by name. */
export const readFields = (form) =>
  Object.fromEntries([...form.querySelectorAll(fields)].map((field) => [fieldName(field), read(field)]));

/**
 * Puts back what readFields returned. A select may fill in other fields, so the selects go first.
 * Typing may add fields, so each is looked up only when its turn comes.
 */
export function restoreFields(form, values) {
  for (const select of form.querySelectorAll("select[name]")) write(select, values[select.name] ?? select.value);
  for (const [name, value] of Object.entries(values)) {
    const field = [...form.querySelectorAll(fields)].find((field) => fieldName(field) === name);
    if (field) write(field, value);
  }
}
