// What the page does for itself: keep the address in step, and tell the server when it closes.
(() => {
  const header = () => document.querySelector("#dg-header header[data-visit]");
  const visit = () => `visit/${header().dataset.visit}`;

  document.addEventListener("click", ({ target }) => {
    const address = new URL(location);
    const tab = target.closest("#dg-tabs > .tab-wrapper [data-tab-id]");
    if (tab) {
      address.searchParams.set("tab", tab.dataset.tabId);
      history.replaceState(null, "", address);
    }
    const language = target.closest("a[data-language]");
    if (language) {
      address.searchParams.set("lang", language.dataset.language);
      address.searchParams.delete("pack");
      language.href = address;
    }
    const shower = target.closest("[data-show]");
    if (shower) window.dgShow(shower.dataset.show);
    const opener = target.closest("[data-open-tab]");
    if (opener) window.dgOpenTab(opener.dataset.openTab);
  }, true);

  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[data-copied]");
    if (!link || !navigator.clipboard) return;
    event.preventDefault();
    navigator.clipboard.writeText(link.href).then(
      () => { link.textContent = link.dataset.copied; },
      () => open(link.href),
    );
  });

  // After a step: bring its result into view, and keep the keyboard's place if its button went.
  window.dgShow = (shown, focused) => setTimeout(() => {
    const element = shown && document.querySelector(shown);
    const top = element?.getBoundingClientRect().top;
    if (top < 0 || top > innerHeight / 2) element.scrollIntoView({ behavior: "smooth" });
    if (document.activeElement === document.body) {
      document.querySelector(focused)?.focus({ preventScroll: true });
    }
  }, 100);

  window.dgOpenTab = (name) => {
    document.querySelector(`#dg-tabs [role=tab][data-tab-id="${name}"]`).click();
    scrollTo(0, 0);
  };

  // An idle visit is forgotten, and so is every visit when the server restarts.
  let checked = Date.now();
  const check = async () => {
    if (!header() || Date.now() - checked < 20000) return;
    checked = Date.now();
    const response = await fetch(visit()).catch(() => null);
    if (response?.status === 410) header().querySelector("dialog").showModal();
  };
  for (const name of ["pointerdown", "keydown", "focus"]) addEventListener(name, check);
  addEventListener("pagehide", () => header() && navigator.sendBeacon(visit()));
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

  const greeted = new MutationObserver(() => {
    if (!header()) return;
    document.documentElement.lang = header().lang;
    greeted.disconnect();
  });
  greeted.observe(document.documentElement, { childList: true, subtree: true, attributes: true });
})();
