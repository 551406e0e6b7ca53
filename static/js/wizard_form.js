// The wizard's form in the page: reading it, replacing it, and going to one of its fields.
export const form = document.querySelector("#wizard");

// Whether a <details> is open is for the person to say, not the server.
window.htmx.config.morphIgnore.push("open");

/** Returns the form as it would be sent. */
export const serialize = () => new URLSearchParams(new FormData(form)).toString();

/** Morphs the server's form in. It must have been drawn from what the form holds now. */
export function replace(html) {
  const known = new Set([...form.querySelectorAll(".problem")].map((problem) => problem.id));
  window.htmx.swap({ text: html, target: form, sourceElement: form, swap: "outerMorph" });
  for (const control of form.querySelectorAll("input[name], textarea[name], select[name]")) takeDefault(control);
  for (const problem of form.querySelectorAll("details .problem")) {
    if (!known.has(problem.id)) problem.closest("details").open = true;
  }
  addBrowserParts();
  if (form.dataset.focus) goToField(form.dataset.focus);
}

/** Morphing changes a control's attributes, which it no longer follows once someone has used it. */
function takeDefault(control) {
  if (control.matches("select")) {
    const options = [...control.options];
    const index = options.findIndex((option) => option.defaultSelected);
    if (control.selectedIndex !== Math.max(index, 0)) control.selectedIndex = Math.max(index, 0);
  } else if (control.matches("[type=checkbox], [type=radio]")) {
    control.checked = control.defaultChecked;
  } else if (control.value !== control.defaultValue) {
    control.value = control.defaultValue;
  }
}

/** Adds what only the browser draws. */
function addBrowserParts() {
  filterSets();
  if (form.querySelector("[data-code]")) import("./wizard_editor.js").then(({ showEditors }) => showEditors(form));
}

/** Hides the sets that the search does not match, but never a chosen one. */
export function filterSets() {
  const wanted = form.querySelector("#set-search")?.value.trim().toLowerCase() ?? "";
  for (const box of form.querySelectorAll("[name=sets]")) {
    box.closest("label").hidden = !box.checked && !box.value.toLowerCase().includes(wanted);
  }
}

/** Goes to the field at a path, or to the nearest part of the form around it. */
export function goToField(path) {
  let id = path.replaceAll("]", "").replace(/[[. ]/g, "-");
  while (id && !form.querySelector(`#${CSS.escape(id)}`)) id = id.slice(0, Math.max(id.lastIndexOf("-"), 0));
  const element = id ? form.querySelector(`#${CSS.escape(id)}`) : form.querySelector("#summary");
  const step = element.closest("[data-step]")?.dataset.step;
  if (step) form.elements.step.value = step;
  element.closest("details")?.setAttribute("open", "");
  const part = element.matches("input, select, textarea") ? element.parentElement : element;
  const visible = (selector) => [...part.querySelectorAll(selector)].find((found) => found.checkVisibility());
  // Never a button of the summary, where the next key could start the task.
  const control = id && (visible(":checked:not(option), .input, .pce-textarea") ?? visible("input, button"));
  if (control) control.focus({ preventScroll: true });
  part.scrollIntoView({ block: "nearest" });
}

addBrowserParts();
