// Shows times in the reader's own zone.
const withinYear = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "2-digit",
});
const otherYear = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });

function localize() {
  for (const element of document.querySelectorAll("time[data-utc]")) {
    const time = new Date(element.dateTime);
    element.textContent = (time.getFullYear() === new Date().getFullYear() ? withinYear : otherYear).format(time);
    element.title = time.toLocaleString();
    element.removeAttribute("data-utc");
  }
}

localize();
new MutationObserver(localize).observe(document.body, {
  subtree: true,
  childList: true,
  attributeFilter: ["data-utc"],
});
