// Sends a set's file, with progress, and runs the dialog in which another page can do so.
import { say } from "./messages.js";
import { failureText, request } from "./request.js";

const form = document.querySelector("#set-drop");
const dialog = document.querySelector("#set-uploader");
const step = document.querySelector("#set-upload");
const sending = form.querySelector("[data-sending]");
const bar = sending.querySelector("progress");
const status = sending.querySelector("[role=status]");

function show({ busy = false, problem = "" }) {
  sending.hidden = !busy;
  form.querySelector("[data-idle]").hidden = busy;
  form.querySelector(".problem").textContent = problem;
}

/** Resolves to the finished request. It is not a fetch, which tells nothing of an upload's progress. */
function post(file) {
  const xhr = new XMLHttpRequest();
  const body = new FormData();
  body.append("file", file);
  xhr.open("POST", form.action);
  xhr.setRequestHeader("HX-Request", "true");
  xhr.upload.onprogress = ({ loaded, total }) => {
    bar.value = loaded / total;
  };
  xhr.upload.onload = () => {
    bar.removeAttribute("value");
    status.textContent = say("reading", { file: file.name });
  };
  return new Promise((resolve) => {
    sending.querySelector("button").onclick = () => {
      resolve(null);
      xhr.abort();
    };
    xhr.onloadend = () => resolve(xhr);
    xhr.send(body);
  });
}

function refusal(files) {
  const limit = Number(form.dataset.limit);
  if (files.length > 1) return say("oneFile");
  if (files[0].size > limit) return say("fileTooLarge", { file: files[0].name, megabytes: limit / 2 ** 20 });
  return "";
}

async function upload(files) {
  if (files.length === 0 || !sending.hidden) return;
  if (refusal(files)) return show({ problem: refusal(files) });
  bar.value = 0;
  status.textContent = say("uploading", { file: files[0].name });
  show({ busy: true });
  const signIn = await request("/sign-in/check", { askToSignIn: true }).catch(() => null);
  if (!signIn?.ok) return show({ problem: await failureText(signIn) });
  const xhr = await post(files[0]);
  if (!xhr) return show({});
  if (xhr.status === 204) return location.assign(xhr.getResponseHeader("HX-Redirect"));
  if (xhr.status !== 200) {
    const headers = new Headers({ "Content-Type": xhr.getResponseHeader("Content-Type") });
    return show({ problem: await failureText({ status: xhr.status, headers }, xhr.responseText) });
  }
  show({});
  step.innerHTML = xhr.responseText;
  window.htmx.process(step);
  step.querySelector("[aria-invalid=true], #set-import:enabled")?.focus({ preventScroll: true });
}

form.elements.file.addEventListener("change", ({ target }) => {
  upload([...target.files]);
  target.value = ""; // so that the same file, corrected, can be chosen again
});

// A file dropped beside the zone is taken too: the browser would otherwise leave the page to show it.
for (const type of ["dragover", "dragleave", "drop"]) {
  (dialog ?? document).addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    form.classList.toggle("over", type === "dragover");
    if (type === "drop" && form.offsetParent) upload([...event.dataTransfer.files]);
  });
}

// Back can restore the page as it was left, in mid-upload.
window.addEventListener("pageshow", ({ persisted }) => persisted && show({}));

function sendSetToPage({ dataset }) {
  const detail = { id: Number(dataset.setId), name: dataset.setName, rows: Number(dataset.setRows) };
  step.replaceChildren();
  dialog.close();
  dialog.dispatchEvent(new CustomEvent("set-imported", { bubbles: true, detail }));
}

if (dialog) {
  document.addEventListener("click", ({ target }) => {
    if (target.closest("[data-upload-set]")) dialog.showModal();
    if (target.closest("[data-use-set]")) sendSetToPage(target.closest("[data-set-id]"));
  });
  new MutationObserver(() => {
    const imported = step.querySelector("[data-set-id]");
    if (imported && !imported.hasAttribute("data-set-news")) sendSetToPage(imported);
    else if (imported && !dialog.open) dialog.showModal();
  }).observe(step, { childList: true });
}
