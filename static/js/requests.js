// A request that fails is shown, leaves the page as it was, and can be sent again.

const banner = document.getElementById("trouble");
const retryButton = banner?.querySelector("[data-retry]");
let retry = null;
let unsaved = null; // the address of a decision that has not got through

function show(detail, message, signedOut = false) {
  const { elt, verb, triggeringEvent, path } = detail.requestConfig;
  if (unsaved && verb !== "post") return;
  const page = location.href;
  unsaved = verb === "post" ? path : null;
  banner.querySelector("[data-message]").textContent = `${verb === "post" ? "Not saved. " : ""}${message}`;
  banner.querySelector("[data-sign-in]").hidden = !signedOut;
  retryButton.textContent = "Try again";
  banner.hidden = false;
  retry = () => {
    if (!elt.isConnected || triggeringEvent === undefined) location.assign(page);
    else if (elt.matches("form")) elt.requestSubmit(triggeringEvent.submitter);
    else elt.click();
  };
}

function dismiss() {
  unsaved = null;
  if (banner) banner.hidden = true;
}

function reason(xhr) {
  const isProblem = xhr.getResponseHeader("Content-Type")?.includes("problem+json");
  return isProblem ? JSON.parse(xhr.responseText).detail : `The site answered ${xhr.status}.`;
}

// Signing in again changes the token, so read the cookie rather than trust the page.
document.addEventListener("htmx:configRequest", ({ detail }) => {
  const token = document.cookie.match(/(?:^|; )memory_site_csrf=(\w+)/)?.[1];
  if (token && detail.verb === "post") detail.parameters.csrfmiddlewaretoken = token;
  // With a fresh token, only this tells the site that someone else has signed in since.
  detail.headers["Memory-Site-User"] = encodeURIComponent(document.querySelector("[data-user]")?.dataset.user ?? "");
});

// What was cancelled must not be sent by "Try again".
document.addEventListener("click", ({ target }) => target.closest("[data-discards]") && dismiss(), { capture: true });

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  // A refused decision comes back as the page itself, with the reason on it.
  if (detail.xhr.getResponseHeader("HX-Replace-Url")) {
    detail.shouldSwap = true;
    detail.isError = false;
  }
  if (detail.shouldSwap && (!unsaved || unsaved === detail.requestConfig.path)) dismiss();
  else if (detail.shouldSwap) retryButton.textContent = "Go back to it";
});

for (const name of ["htmx:sendError", "htmx:timeout"]) {
  document.addEventListener(name, ({ detail }) => show(detail, "The site cannot be reached. What you typed is kept."));
}
document.addEventListener("htmx:responseError", ({ detail }) => {
  show(detail, reason(detail.xhr), [401, 403].includes(detail.xhr.status));
});
retryButton?.addEventListener("click", () => retry());
banner?.querySelector("[data-dismiss]").addEventListener("click", dismiss);
