// Fills in the form of an application from the choices made in it.

function applyPreset({ form, value, dataset }) {
  const presets = JSON.parse(dataset.presets);
  const preset = presets.find(({ Name }) => Name === value);
  const note = form.querySelector("#preset-note");
  note.hidden = !preset;
  form.querySelector("#chat").hidden = !preset?.NeedsChatID;
  form.querySelector("#app").hidden = !preset?.TakesAppID;
  for (const name of ["chat_id", "app_id", "sources_path", "conversation_id_path", "answer_events"]) {
    form.elements[name].value = "";
  }
  if (!preset) return;
  note.textContent = preset.Hint;
  for (const name of ["method", "body", "answer_path", "passages_path", "usage_path", "events", "end_marker"]) {
    form.elements[name].value = preset.Fields[name] ?? "";
  }
  // The example is never the value, or a key typed next could go to a server that is not the user's.
  form.elements.url.placeholder = preset.ExampleURL;
}

function mentionPassages({ form, value, dataset }) {
  const { system, prompt } = form.elements;
  if (!value) system.value = system.value.replace(dataset.system, "").trim();
  else if (!/{{\s*passages\s*}}/i.test(system.value + prompt.value)) {
    system.value = `${system.value}\n\n${dataset.system}`.trim();
  }
}

/** Keeps a blank row under the secret headers. */
function addHeaderRow(list) {
  const last = list.lastElementChild;
  if (!last.querySelector("input").value) return;
  const row = last.cloneNode(true);
  row.querySelector(".lost")?.remove();
  for (const element of row.querySelectorAll("input, label")) {
    for (const name of ["id", "name", "for"].filter((name) => element.hasAttribute(name))) {
      element.setAttribute(name, element.getAttribute(name).replace(/\d+/, list.children.length));
    }
    element.value = "";
  }
  list.append(row);
}

document.addEventListener("change", ({ target }) => {
  if (target.dataset.presets) applyPreset(target);
  if (target.dataset.system) mentionPassages(target);
});

document.addEventListener("input", ({ target }) => {
  const list = target.closest("#secret-headers");
  if (list) addHeaderRow(list);
});
