// The grid.
import { undo } from "./annotate.js";
import "./evidence.js";
import { current, listen, nextOutputToRate, select } from "./keys.js";
import { whenSaved } from "./outbox.js";
import { request } from "./request.js";

const rows = [...document.querySelectorAll("#rows > tbody > tr")];
const firstStop = (row) => row?.querySelector("[data-stop]") ?? row?.querySelector("[data-output]");

/** Leaves once the server has this page's edits, so that the next page shows them. */
async function leave(address) {
  if (!address) return;
  await whenSaved();
  location.assign(address);
}

// The next page starts after this one's last row, however many of these rows have left the filter by then.
document.querySelector("a[rel=next]")?.setAttribute("href", document.querySelector("#rows").dataset.next);

function turnPage(rel) {
  const link = document.querySelector(`a[rel=${rel}]`);
  leave(link && link.href + (rel === "prev" ? "#last" : ""));
}

function show(cell) {
  select(cell, { preventScroll: true })?.scrollIntoView({ block: "nearest" });
  return cell;
}

function step(by) {
  if (!current()) return show(firstStop(rows[0]));
  const row = rows[rows.indexOf(current().parentElement) + by];
  // The last line of a row's repeats can be shorter than the others.
  if (!show(row?.cells[current().cellIndex] ?? row?.lastElementChild)) turnPage(by > 0 ? "next" : "prev");
}

function open(cell) {
  const link = cell?.parentElement.querySelector("[data-open]");
  leave(link && `${link.href}#${cell.id}`);
}

listen({
  nextRow: () => step(1),
  previousRow: () => step(-1),
  moveOn: () => show(nextOutputToRate(document)) ?? turnPage("next"),
  undo: () => show(document.getElementById(undo()?.output)),
  keys: {
    enter: () => open(current() ?? firstStop(rows[0])),
    e: () => current()?.querySelector(".rows-foot summary")?.click(),
    "[": () => turnPage("prev"),
    "]": () => turnPage("next"),
  },
});

document.addEventListener("dblclick", ({ target }) => {
  if (!target.closest("a, button, details")) open(target.closest("[data-output]"));
});

// Switching how outputs are shown keeps the page and the row.
document.addEventListener("click", ({ target }) => {
  const link = target.closest("[data-toggle]");
  if (!link) return;
  const address = new URL(link.href);
  const page = new URLSearchParams(location.search).get("page");
  if (page) address.searchParams.set("page", page);
  address.hash = current()?.parentElement.id ?? "";
  link.href = address;
});

// A filter by a range of scores, from a chart or a confusion table, means nothing once another metric is chosen.
function dropPlacesOnScale(filter) {
  filter.delete("bin");
  if (["pairwise", "rating"].includes(filter.get("agreement"))) return;
  for (const key of filter.has("disagree") ? ["people", "judge"] : ["agreement", "people", "judge"]) filter.delete(key);
}

// A filter's form has the other conditions in its address. Hidden fields would change the line breaks in their values.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.matches("[data-filter]")) return;
  event.preventDefault();
  const address = new URL(form.action);
  for (const [key, value] of new FormData(form)) if (value) address.searchParams.set(key, value);
  if (form.elements.metric?.selectedOptions[0].defaultSelected === false) dropPlacesOnScale(address.searchParams);
  leave(address);
});

const search = document.querySelector("[data-prepare]");
const prepare = () => request(search.dataset.prepare, { method: "POST" }).catch(() => null);
search.addEventListener("focus", prepare, { once: true });

const wanted = location.hash.slice(1);
const row = wanted === "last" ? rows.at(-1) : rows.find(({ id }) => id === wanted);
// After the browser's own jump to the address's fragment, which would take the focus away.
addEventListener("load", () => show(firstStop(row)));
