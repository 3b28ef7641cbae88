// A room's secret is kept in this browser alone, under the name that its projector's page uses.
const folder = new URL("class/", document.baseURI).pathname.toUpperCase();
const nameOf = (code) => `dontguess ${folder}${code}/PROJECTOR secret`;

const recall = () => {
  try {
    const codes = Object.keys(localStorage).map((name) => name.match(/(\w+)\/PROJECTOR secret$/)?.[1]);
    const held = codes.map((code) => [code, JSON.parse(localStorage.getItem(nameOf(code)))]);
    trigger("recall", { secrets: Object.fromEntries(held.filter(([, secret]) => secret)) });
  } catch {} // Without storage, rooms last as long as the visit.
};

const keep = () => {
  try {
    for (const card of element.querySelectorAll("[data-code]")) {
      localStorage.setItem(nameOf(card.dataset.code), JSON.stringify(card.secret.value));
    }
    for (const code of element.querySelector("[data-gone]")?.dataset.gone.split(" ") ?? []) {
      localStorage.removeItem(nameOf(code));
    }
  } catch {}
};

new MutationObserver(keep).observe(element, { childList: true, subtree: true, attributes: true });
element.addEventListener("click", ({ target }) => {
  if (target.dataset.again) trigger("again", { code: target.dataset.again });
});
// The class moves on in another window, so the cards are drawn afresh on coming back.
document.addEventListener("visibilitychange", () => document.hidden || recall());
keep();
recall();
