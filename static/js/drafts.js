// What is typed in a data-draft form survives a reload, a sign-in and a look at another chunk.

const boxes = (form) => [...form.querySelectorAll("textarea")];
// An edit belongs to one revision; a comment to the chunk.
const slot = (box) => [box.form.dataset.draft, box.name, box.name === "comment" || box.form.dataset.revision].join();

function restore() {
  for (const box of [...document.querySelectorAll("[data-draft]")].flatMap(boxes)) {
    box.value = sessionStorage.getItem(slot(box)) ?? box.value;
  }
}

document.addEventListener("input", ({ target }) => {
  if (target.matches("[data-draft] textarea")) sessionStorage.setItem(slot(target), target.value);
});

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const { elt, verb } = detail.requestConfig;
  if (verb === "post" && detail.xhr.status < 400 && elt.matches("[data-draft]")) {
    for (const box of boxes(elt)) sessionStorage.removeItem(slot(box));
  }
});

document.addEventListener("htmx:afterSwap", restore);
restore();
