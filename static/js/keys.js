// A control with data-key answers to that key. With data-ask it first asks for a comment.

const TEXT_BOX = "textarea, select, input:not([type=checkbox], [type=radio])";
const MAY_REPEAT = new Set(["j", "k"]); // a held key must never decide on chunks unseen
const STARTS_TYPING = new Set(["r", "c", "e", "/"]);
const PAUSE_MS = 800;
let asking = null;
let typingUntil = 0;

// Text typed while the next chunk loads has no box to land in, and must not be taken for shortcuts.
function isStray(event) {
  const inBox = event.target.matches(TEXT_BOX);
  const loading = document.querySelector("#queue .htmx-request") !== null;
  const typing = event.timeStamp < typingUntil;
  if (event.key.length === 1 && (typing || (loading && (inBox || STARTS_TYPING.has(event.key))))) {
    typingUntil = event.timeStamp + PAUSE_MS;
  }
  return !inBox && (loading || typing);
}

function ask(button) {
  const box = button.form.elements.comment;
  asking = { button, box, placeholder: box.placeholder };
  box.placeholder = button.dataset.ask;
  button.classList.add("armed");
  box.focus();
}

function stopAsking() {
  if (!asking) return;
  asking.box.placeholder = asking.placeholder;
  asking.button.classList.remove("armed");
  asking = null;
}

const controlFor = (key) => document.querySelector(`[data-key~="${CSS.escape(key)}"]`);

function whileTyping(event) {
  const box = event.target;
  if (event.key === "Escape") {
    stopAsking();
    box.blur();
  } else if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
    const chord = event.ctrlKey || event.metaKey;
    const button = asking?.box === box ? asking.button : chord && box.form?.querySelector("[data-default]");
    if (button) {
      event.preventDefault();
      if (!event.repeat) button.click();
    }
  }
}

document.addEventListener("keydown", (event) => {
  if (isStray(event)) return;
  if (event.target.matches(TEXT_BOX)) return whileTyping(event);
  const chord = event.ctrlKey || event.metaKey;
  if (chord && event.key === "Enter") return document.querySelector("[data-default]")?.click();
  if (chord || event.altKey || (event.repeat && !MAY_REPEAT.has(event.key))) return;
  if (document.querySelector(":popover-open") && event.key !== "?") return;
  const control = controlFor(event.key);
  if (!control) return;
  event.preventDefault();
  stopAsking();
  if (control.dataset.ask) ask(control);
  else if (control.matches(TEXT_BOX)) control.focus();
  else control.click();
});

document.addEventListener("htmx:afterSwap", stopAsking);
