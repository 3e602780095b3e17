// Every page works without script. These modules make it quicker.
import "./clicks.js";
import "./drafts.js";
import "./keys.js";
import "./queue.js";
import "./requests.js";

// On a phone the menu is one row that scrolls sideways.
const menu = document.querySelector(".sidebar .menu");
const current = menu?.querySelector("[aria-current]");
if (current) menu.scrollLeft = current.offsetLeft - (menu.clientWidth - current.offsetWidth) / 2;

const switcher = document.getElementById("switcher");
switcher?.addEventListener("toggle", ({ newState }) => newState === "open" && switcher.querySelector("[aria-current]")?.focus());

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-submit-on-change] select")) target.form.requestSubmit();
  if (target.matches("[data-tick-all]")) for (const box of target.form.querySelectorAll("[name=seen]")) box.checked = target.checked;
});

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

document.addEventListener("click", async ({ target }) => {
  if (!target.matches("[data-copy]")) return;
  const text = target.previousElementSibling;
  getSelection().selectAllChildren(text);
  // The clipboard exists only on HTTPS and loopback; elsewhere the text is left selected.
  if (navigator.clipboard) {
    await navigator.clipboard.writeText(text.textContent);
    target.textContent = "Copied";
  }
});
