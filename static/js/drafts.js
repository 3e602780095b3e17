// What is typed in a data-draft form survives a reload, a sign-in and a look at another chunk.

const FIELDS = "textarea, select, input[name]:not([type=hidden])";
const slot = (field) => `${field.form.dataset.draft} ${field.name}`;
const slots = (form) => [...form.querySelectorAll(FIELDS)].map(slot);
const property = (field) => (field.type === "checkbox" ? "checked" : "value");
const forget = (names) => names.forEach((name) => sessionStorage.removeItem(name));

function restore() {
  for (const field of document.querySelectorAll(`[data-draft] :is(${FIELDS})`)) {
    field[property(field)] = JSON.parse(sessionStorage.getItem(slot(field))) ?? field[property(field)];
  }
}

document.addEventListener("input", ({ target }) => {
  if (target.matches(`[data-draft] :is(${FIELDS})`)) {
    sessionStorage.setItem(slot(target), JSON.stringify(target[property(target)]));
  }
});

document.addEventListener("reset", ({ target }) => target.dataset.draft && forget(slots(target)));

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const { elt, verb } = detail.requestConfig;
  if (verb === "post" && detail.xhr.status < 400 && elt.dataset.draft) forget(slots(elt));
});

// A plain form learns that it was saved only from the message on the next page.
document.addEventListener("submit", ({ target, defaultPrevented }) => {
  if (target.dataset.draft && !defaultPrevented) sessionStorage.setItem("sent", JSON.stringify(slots(target)));
});
if (document.querySelector("main > [role=status]")) forget(JSON.parse(sessionStorage.getItem("sent")) ?? []);
forget(["sent"]);

document.addEventListener("htmx:afterSwap", restore);
restore();
