// The editor of Python scorers. Each stands in for a textarea of the form, and writes through to it.

import { n as editorCommands, l as keymap } from "../vendor/prism-code-editor/commands-jZ0uQlAY.js";
import { n as createEditor, s as languageMap } from "../vendor/prism-code-editor/core-BIWFpCIO.js";
import { say } from "./messages.js";
import "../vendor/prism-code-editor/prism/languages/python.js";

languageMap.python = {
  comments: { line: "#" },
  autoIndent: [([start], code) => /[:([{] *$/.test(code.slice(0, start))],
};

const editors = new WeakMap();

function create(host) {
  const editor = createEditor(host, { language: "python", tabSize: 4, value: "" }, editorCommands(keymap));
  editor.textarea.ariaLabel = say("pythonCode");
  editor.on("update", (code) => {
    host.nextElementSibling.value = code;
  });
  editors.set(host, editor);
  return editor;
}

/** Gives each code field an editor with its text, and marks the line that its problem is about. */
export function showEditors(form) {
  for (const field of form.querySelectorAll("[data-code]")) {
    const [host, code] = [field.previousElementSibling, field.value];
    const editor = editors.get(host) ?? create(host);
    editor.setOptions({ value: code });
    host.querySelector(".faulty")?.classList.remove("faulty");
    const line = Number(field.dataset.faultyLine);
    if (line > 0) editor.lines[line]?.classList.add("faulty");
    editor.textarea.setAttribute("aria-describedby", field.getAttribute("aria-describedby"));
    editor.textarea.ariaInvalid = field.ariaInvalid;
  }
}
