// The message at the foot of the window that says a request failed.
const toast = document.querySelector("#toast");
const retryButton = toast.querySelector("[data-retry]");

/** Shows a failure, with a button that calls retry if one is given. */
export function showFailure(message, retry) {
  // Nothing outside an open dialog can be clicked.
  const parent = document.querySelector(":modal") ?? document.body;
  if (toast.parentElement !== parent) parent.append(toast);
  toast.togglePopover(true);
  toast.querySelector("[role=alert]").textContent = message;
  retryButton.hidden = !retry;
  retryButton.onclick = () => {
    hideFailure();
    retry();
  };
}

export function hideFailure() {
  if (toast.isConnected) toast.togglePopover(false);
}
