// Keeps the reviewer's place, and the counts outside the queue, when the queue is redrawn.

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

const formatCount = (count) => count.toLocaleString("en");

function showWaiting(count) {
  const badge = document.querySelector("[data-waiting-count]");
  badge.textContent = formatCount(count);
  badge.hidden = !count;
  document.title = (count ? `(${formatCount(count)}) ` : "") + document.title.replace(/^\([\d,]+\) /, "");
}

document.addEventListener("htmx:afterSwap", () => {
  const queue = document.querySelector("[data-waiting]");
  if (queue) showWaiting(Number(queue.dataset.waiting));
});

// Only this link and the counts change, so nothing moves under the reviewer. Following it redraws the list around the open chunk.
async function announceArrivals() {
  const link = document.querySelector("[data-arrivals]");
  if (!link || document.hidden) return;
  const { arrivals, waiting, tabs } = await fetch(link.dataset.arrivals).then((answer) => answer.json()).catch(() => ({}));
  // If the queue was redrawn meanwhile, its counts are newer than these.
  if (!tabs || !link.isConnected) return;
  showWaiting(waiting);
  if ("all" in tabs) {
    for (const tab of document.querySelectorAll("[data-count]")) tab.textContent = formatCount(tabs[tab.dataset.count] ?? 0);
  }
  link.hidden = !arrivals;
  link.textContent = `${arrivals} new. Show`;
}

setInterval(announceArrivals, 10_000);
document.addEventListener("visibilitychange", announceArrivals);
