// Shows times in the reader's own zone, and in the page's language as the reader's region writes it.
const { lang } = document.documentElement;
const locale = navigator.languages.find((tag) => tag.split("-")[0] === lang) ?? lang;
const withinYear = new Intl.DateTimeFormat(locale, {
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "2-digit",
});
const otherYear = new Intl.DateTimeFormat(locale, { dateStyle: "medium" });

function localize() {
  for (const element of document.querySelectorAll("time[data-utc]")) {
    const time = new Date(element.dateTime);
    element.textContent = (time.getFullYear() === new Date().getFullYear() ? withinYear : otherYear).format(time);
    element.title = time.toLocaleString(locale);
    element.removeAttribute("data-utc");
  }
}

localize();
new MutationObserver(localize).observe(document.body, {
  subtree: true,
  childList: true,
  attributeFilter: ["data-utc"],
});
