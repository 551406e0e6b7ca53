// Links the sections of a long report, and marks the one being read. Sections come and go while a task runs.
const fewestSections = 4;
const contents = document.querySelector("#contents");
const sections = () => [...document.querySelectorAll("#report > .report-section")];

function link(section) {
  const textContent = section.querySelector("h2").textContent;
  return Object.assign(document.createElement("a"), { href: `#${section.id}`, textContent });
}

function markCurrent() {
  const current = sections().findLast((section) => section.getBoundingClientRect().top < innerHeight / 3);
  for (const a of contents.children) a.ariaCurrent = a.hash === `#${current?.id}` ? "location" : null;
  // On a phone, the links scroll sideways.
  contents.scrollLeft = (contents.querySelector("[aria-current]")?.offsetLeft ?? 0) - innerWidth / 4;
}

function list() {
  const links = sections().length < fewestSections ? [] : sections().map(link);
  // Replacing the same links would take the focus away.
  if (String(links) !== String([...contents.children])) contents.replaceChildren(...links);
  markCurrent();
}

list();
document.addEventListener("htmx:after:swap", list);
document.addEventListener("scroll", markCurrent, { passive: true });
