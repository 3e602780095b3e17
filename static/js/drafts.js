// What is typed in a data-draft form survives a reload, a sign-in and a look at another chunk.
// A draft says that it is one. It goes back only into the text that it began from, and only for the same person.

const FIELDS = "textarea, select, input[name]:not([type=hidden], [form])";
const slot = (field) => `draft ${field.form.dataset.draft} ${field.name}`;
const fieldsOf = (form) => [...form.querySelectorAll(FIELDS)];
const property = (field) => (field.type === "checkbox" ? "checked" : "value");
// A time that was typed in one zone would mean something else in another.
const base = (field) => [`initial-${field.name}`, `${field.name}_zone`].map((name) => field.form.elements[name]?.value ?? "").join("");
const purpose = (field) => field.form.elements[`${field.name}_for`];
const forget = (names) => names.forEach((name) => sessionStorage.removeItem(name));

function save(field) {
  const draft = { base: base(field), value: field[property(field)], purpose: purpose(field)?.value };
  sessionStorage.setItem(slot(field), JSON.stringify(draft));
}

function announce(field, words, discard, text) {
  const notice = Object.assign(document.createElement("div"), { className: "notice warning draft", textContent: `${words} ` });
  const button = Object.assign(document.createElement("button"), { type: "button", className: "link", textContent: "Discard it" });
  notice.append(button);
  if (text) notice.append(Object.assign(document.createElement("pre"), { textContent: text }));
  button.addEventListener("click", () => {
    discard();
    forget([slot(field)]);
    notice.remove();
  });
  (field.closest(".field") ?? field).before(notice);
}

function restore(field) {
  const draft = JSON.parse(sessionStorage.getItem(slot(field)));
  if (!draft) return;
  // The site has put it back, on top of any newer text. A clash stays a draft of the older text until it is touched.
  if ("refused" in field.form.dataset) return field.ariaInvalid === "true" || save(field);
  const fresh = field[property(field)];
  const fill = (value, aim = "") => {
    field[property(field)] = value;
    if (purpose(field)) purpose(field).value = aim;
  };
  if (draft.value === fresh) {
    forget([slot(field)]);
  } else if (draft.base === base(field)) {
    fill(draft.value, draft.purpose);
    announce(field, "This is a draft that you did not send.", () => fill(fresh));
  } else {
    announce(field, "Your draft is of an earlier version, so it was not put back.", () => {}, String(draft.value));
  }
}

function restoreAll(within) {
  for (const form of within.querySelectorAll("[data-draft]")) fieldsOf(form).forEach(restore);
}

document.addEventListener("input", ({ target }) => target.matches(`[data-draft] :is(${FIELDS})`) && save(target));

document.addEventListener("click", ({ target }) => {
  const form = target.closest("[data-discards]")?.closest("form");
  if (form) forget(fieldsOf(form).map(slot));
});

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const { elt, verb } = detail.requestConfig;
  if (verb === "post" && detail.xhr.status < 400 && elt.dataset.draft) forget(fieldsOf(elt).map(slot));
});

// A plain form learns that it was saved only from the message on the next page.
document.addEventListener("submit", ({ target, defaultPrevented }) => {
  if ("signsOut" in target.dataset) sessionStorage.clear();
  if (target.dataset.draft && !defaultPrevented) sessionStorage.setItem("sent", JSON.stringify(fieldsOf(target).map(slot)));
});
if (document.querySelector("main > [role=status]")) forget(JSON.parse(sessionStorage.getItem("sent")) ?? []);
forget(["sent"]);

// A sign-in can also just expire, and the next person may be someone else.
const user = document.querySelector("[data-user]")?.dataset.user;
if (user && user !== sessionStorage.getItem("user")) {
  sessionStorage.clear();
  sessionStorage.setItem("user", user);
}

document.addEventListener("htmx:afterSwap", ({ target }) => restoreAll(target));
restoreAll(document);
