// A control with data-key answers to that key. With data-ask it first asks for a comment.

const TEXT_BOX = "textarea, select, input:not([type=checkbox], [type=radio])";
const MAY_REPEAT = new Set(["j", "k"]); // a held key must never decide on chunks unseen
const STARTS_TYPING = new Set(["r", "c", "e", "/"]);
const PAUSE_MS = 800;
const AFTER_REFUSAL_MS = 600; // a key that was already on its way must not overrule what has just appeared
let refusedUntil = 0;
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
  asking = { button, box, placeholder: box.placeholder, text: box.value, purpose: box.form.elements.comment_for.value };
  setComment(box, box.value, button.value);
  box.placeholder = button.dataset.ask;
  button.classList.add("armed");
  box.focus();
}

// The site leaves a reason for turning a chunk down out of an approval, so it must know what the comment is for.
function setComment(box, text, purpose) {
  box.value = text;
  box.form.elements.comment_for.value = purpose;
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

function stopAsking() {
  if (!asking) return;
  asking.box.placeholder = asking.placeholder;
  asking.button.classList.remove("armed");
  asking = null;
}

// On a narrow screen the list hides the open chunk, and what is hidden cannot be decided.
function control(selector) {
  const found = document.querySelector(selector);
  return found?.closest("form")?.getClientRects().length === 0 ? null : found;
}

function press(button, event) {
  if (button && (button.type !== "submit" || event.timeStamp > refusedUntil)) button.click();
}

// Ctrl+Enter approves, unless the comment was typed for something else. Then it does that, or nothing.
function defaultButton(form, box) {
  const purpose = form?.elements.comment_for?.value;
  const inEditor = form?.querySelector("[data-editor]") && box?.name !== "comment";
  return form?.querySelector(purpose && !inEditor ? `[name=decision][value=${purpose}]` : "[data-default]");
}

function whileTyping(event) {
  const box = event.target;
  if (event.key === "Escape") {
    if (asking) setComment(asking.box, asking.text, asking.purpose);
    stopAsking();
    box.blur();
  } else if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
    const chord = event.ctrlKey || event.metaKey;
    const button = asking?.box === box ? asking.button : chord && defaultButton(box.form, box);
    if (button) {
      event.preventDefault();
      if (!event.repeat) press(button, event);
    }
  }
}

document.addEventListener("keydown", (event) => {
  if (isStray(event)) return;
  if (event.target.matches(TEXT_BOX)) return whileTyping(event);
  const chord = event.ctrlKey || event.metaKey;
  if (chord && event.key === "Enter") return event.repeat || press(defaultButton(control("form.detail")), event);
  if (chord || event.altKey || (event.repeat && !MAY_REPEAT.has(event.key))) return;
  if (document.querySelector(":popover-open") && event.key !== "?") return;
  const pressed = control(`[data-key~="${CSS.escape(event.key)}"]`);
  if (!pressed) return;
  event.preventDefault();
  stopAsking();
  if (pressed.dataset.ask) ask(pressed);
  else if (pressed.matches(TEXT_BOX)) pressed.focus();
  else press(pressed, event);
});

document.addEventListener("input", ({ target }) => {
  if (target.name === "comment" && !target.value && !asking) target.form.elements.comment_for?.setAttribute("value", "");
});

document.addEventListener("htmx:afterSwap", ({ target }) => {
  stopAsking();
  if (target.querySelector("[role=alert]")) refusedUntil = performance.now() + AFTER_REFUSAL_MS;
});
