// A dialog that htmx has added to the page opens at once, and leaves the page when it closes.
document.addEventListener("htmx:finally:request", () => {
  for (const dialog of document.querySelectorAll("dialog[data-fetched]:not([open])")) {
    dialog.addEventListener("close", () => dialog.remove());
    dialog.showModal();
  }
});
