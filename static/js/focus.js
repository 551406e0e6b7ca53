// The focus view and the blind review: one row at a time, swapped in place.
import { fetchPart, showNewerEdits, undo } from "./annotate.js";
import "./evidence.js";
import { current, listen, nextOutputToRate, select } from "./keys.js";
import { whenSaved } from "./outbox.js";
import { failureText } from "./request.js";
import { hideFailure, showFailure } from "./toast.js";

const freshMilliseconds = 60_000;
/** The rows that led here, outside a blind review. Under a filter such as Unreviewed, the server no longer lists them. */
const trail = [];
let ahead;
let loading = false;

const view = () => document.querySelector("#focus");
const addressOf = (rel) => view().querySelector(`a[rel=${rel}]`)?.getAttribute("href");
/** A blind review serves its next row only once it has this one's scores, so nothing is fetched ahead there. */
const blind = () => !view().matches("[data-prefetch]");
const hasScore = (output) =>
  output.querySelector("[aria-pressed=true], .focus-form:disabled") || output.querySelector("[data-min]")?.value;
/** The outputs that a blind row still needs a score for. */
const unscored = () => (blind() ? [...view().querySelectorAll("[data-output]")].filter((o) => !hasScore(o)) : []);

/** With repeats, the outputs stand in a group for each variant, and the later groups are further down. */
function showGroup(output) {
  if (output?.parentElement.matches(".focus-outputs ~ .focus-outputs")) output.scrollIntoView({ block: "nearest" });
  return output;
}

function startRow(outputID) {
  history.replaceState(null, "", view().dataset.address);
  const wanted = view().querySelector(`[data-output][id="${CSS.escape(outputID ?? "")}"]`);
  const first = view().querySelector("[data-stop]") ?? view().querySelector("[data-output]");
  const resumed = view().matches("[data-resume]") ? unscored()[0] : undefined;
  select(wanted ?? resumed ?? first, { preventScroll: true });
  scrollTo(0, 0);
  showGroup(current());
  const next = addressOf("next");
  ahead = next && !blind() ? { address: next, at: performance.now(), part: fetchPart(next) } : undefined;
}

async function load(address) {
  if (blind()) await whenSaved();
  const fresh = ahead?.address === address && performance.now() - ahead.at < freshMilliseconds;
  const part = fresh && (await ahead.part);
  return part?.content?.firstElementChild ? part : fetchPart(address);
}

/** Shows the row at an address, and resolves to whether it could. */
async function go(address, outputID) {
  if (loading) return false;
  loading = true;
  view().ariaBusy = true;
  const { asked, response, content } = await load(address);
  const row = content.querySelector("#focus");
  loading = false;
  view().ariaBusy = false;
  if (!row) {
    showFailure(await failureText(response), () => go(address, outputID));
    return false;
  }
  hideFailure();
  row.querySelector("#guidelines")?.toggleAttribute("open", view().querySelector("#guidelines")?.open ?? true);
  view().replaceWith(row);
  window.htmx.process(row);
  startRow(outputID);
  showNewerEdits(asked);
  return true;
}

async function nextRow(event) {
  // A held key or a double click must not put off rows unseen.
  if ((event?.repeat || event?.detail > 1) && unscored().length) return;
  const [from, next] = [view().dataset.address, addressOf("next")];
  const end = view().querySelector("#focus-end");
  if (!next && end) {
    end.hidden = false;
    scrollTo(0, 0);
  } else if (next && (await go(next)) && !blind()) {
    trail.push(from);
  }
}

async function previousRow() {
  // The query is the present one, since Raw or Differences may have been switched after that row was left.
  const address = trail.length ? trail.at(-1).split("?")[0] + location.search : addressOf("prev");
  if (address && (await go(address))) trail.pop();
}

/** Goes to the next output, then to any of a blind row that was passed over, then to the next row. */
function moveOn(event) {
  const output = nextOutputToRate(view()) ?? unscored().find((other) => other !== current());
  return showGroup(select(output, { preventScroll: true })) ?? nextRow(event);
}

listen({
  nextRow,
  previousRow,
  busy: () => loading,
  moveOn,
  async undo() {
    const edit = undo();
    if (!edit) return;
    if (edit.address === view().dataset.address) select(document.getElementById(edit.output) ?? current());
    else if ((await go(edit.address, edit.output)) && trail.at(-1) === edit.address) trail.pop();
  },
});

document.addEventListener("click", async (event) => {
  const link = event.target.closest("#focus a:is([rel=next], [rel=prev], [data-toggle], [data-leave])");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (link.rel) return link.rel === "next" ? nextRow(event) : previousRow();
  if (link.matches("[data-toggle]")) return go(link.getAttribute("href"), current()?.id);
  await whenSaved();
  location.assign(link.href);
});

startRow(location.hash.slice(1));
