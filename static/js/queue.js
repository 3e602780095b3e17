// Keeps the reviewer's place when the queue is redrawn.

const rows = () => document.querySelector("[data-keep-scroll]");
let scrolled = 0;

function settle() {
  if (!rows()) return;
  // On a phone the page itself scrolls. A chunk is read from its top, which is also where a refusal is.
  if (document.querySelector(".queue.opened, #queue [role=alert]")) scrollTo(0, 0);
  rows().scrollTop = scrolled;
  rows().querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  // With focus on the chunk, the arrow keys and the space bar scroll it.
  const editor = [...document.querySelectorAll(".detail:not([data-refused]) [data-editor] textarea")];
  const target = editor.findLast((box) => box.value && box.matches(".mono")) ?? editor[0] ?? document.querySelector(".detail article");
  target?.focus({ preventScroll: !editor.length });
}

document.addEventListener("htmx:beforeSwap", () => (scrolled = rows()?.scrollTop ?? 0));
document.addEventListener("htmx:afterSwap", settle);
settle();

// Only this link changes, so nothing moves under the reviewer. Following it redraws the list around the open chunk.
async function announceArrivals() {
  const link = document.querySelector("[data-arrivals]");
  if (!link || document.hidden) return;
  const { arrivals } = await fetch(link.dataset.arrivals).then((answer) => answer.json()).catch(() => ({}));
  link.hidden = !arrivals;
  link.textContent = `${arrivals} new. Show`;
}

setInterval(announceArrivals, 10_000);
document.addEventListener("visibilitychange", announceArrivals);
