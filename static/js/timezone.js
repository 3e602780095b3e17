// Tells the site the browser's time zone. It runs before the page is drawn, as a page in another zone is fetched again.
(() => {
  const { shownIn, sent, mayReload } = document.currentScript.dataset;
  const browserZone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;
  const stored = () => document.cookie.match(/(?:^|; )memory_site_timezone=([^;]*)/)?.[1];

  function store() {
    const secure = location.protocol === "https:" ? "; secure" : "";
    document.cookie = `memory_site_timezone=${browserZone()}; path=/; max-age=31536000; samesite=lax${secure}`;
  }

  const [zone, before] = [browserZone(), stored()];
  store();
  // Asking again is no use if the site does not know the zone, or if the cookie does not reach it.
  const hasTried = sent === zone || (before === zone && performance.getEntriesByType("navigation")[0]?.type === "reload");
  if (mayReload && shownIn !== zone && stored() === zone && !hasTried) location.reload();

  // The answer to a form cannot be fetched again, so the cookie must be right when it is sent.
  for (const name of ["submit", "htmx:configRequest"]) document.addEventListener(name, store, true);
})();
