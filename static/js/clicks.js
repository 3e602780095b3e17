// The second half of a double click or tap lands on the next chunk, which nobody has read. It must press nothing.

const DOUBLE_CLICK_MS = 500;
const TO_NOTICE_MS = 300; // a click this soon after a redraw was meant for what was there before
const NEAR_PX = 40;
let drawnAt = Date.now();

document.addEventListener("htmx:afterSwap", () => (drawnAt = Date.now()));

document.addEventListener(
  "click",
  (event) => {
    if (event.detail === 0) return; // pressed by a key
    const click = { x: event.clientX, y: event.clientY, at: Date.now() };
    const last = JSON.parse(sessionStorage.getItem("click")); // kept there, as the redraw may be a new page
    const isEcho =
      last?.began < drawnAt &&
      Math.hypot(click.x - last.x, click.y - last.y) < NEAR_PX &&
      (click.at - last.at < DOUBLE_CLICK_MS || click.at - drawnAt < TO_NOTICE_MS);
    sessionStorage.setItem("click", JSON.stringify({ ...click, began: isEcho ? last.began : click.at }));
    if (isEcho && event.target.closest("button")?.form?.method === "post") {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
  },
  { capture: true },
);
