import { say } from "./messages.js";

const dialog = document.querySelector("#confirm-dialog");

/** Asks before something is lost, and resolves to the answer. */
export function askFirst({ confirmTitle, confirmText, confirmButton }) {
  dialog.querySelector("h2").textContent = confirmTitle ?? say("areYouSure");
  dialog.querySelector("p").textContent = confirmText;
  dialog.querySelector("[value=yes]").textContent = confirmButton ?? say("continue");
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}
