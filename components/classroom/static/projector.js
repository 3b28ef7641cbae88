// The secret leaves the address at once, and is kept only when the server has accepted it.
live.key = $("#handed")?.value || location.hash.match(/^#([\w-]+)$/)?.[1] || kept.get("secret") || "";
$("#handed")?.remove();
history.replaceState(history.state, "", here);
addEventListener("hashchange", () => location.reload());

live.rest = 200;
live.query = { at: new URL("../..", location).href, address: kept.get("address") ?? 0 };
const show = (choices) => {
  Object.assign(live.query, choices);
  refresh();
};

live.painted = (movedOn) => {
  if (kept.get("secret") !== live.key) kept.set("secret", live.key);
  const next = $("#next");
  if (!movedOn || !next) return;
  // A second press, such as a remote's bounce, would reveal a question as it appears.
  next.setAttribute("aria-disabled", "true");
  setTimeout(() => next.removeAttribute("aria-disabled"), 500);
};

// Rows slide from their old places to their new ones.
live.swap = (change) => {
  const rows = () => [...document.querySelectorAll("[data-moves]")];
  const before = new Map(rows().map((row) => [row.dataset.moves, row.getBoundingClientRect().top]));
  change();
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  for (const row of rows()) {
    const from = before.get(row.dataset.moves) - row.getBoundingClientRect().top;
    if (from) row.animate({ transform: [`translateY(${from}px)`, "none"] }, 350);
  }
};

const unseen = (tag, properties, parent) =>
  parent.appendChild(Object.assign(document.createElement(tag), { className: "unseen" }, properties));

// `navigator.clipboard` is missing over plain HTTP, which is what a local network has.
function copyLink(button) {
  const box = unseen("textarea", { value: `${location.origin}${here}#${live.key}` }, document.body);
  box.select();
  if (document.execCommand("copy")) button.textContent = button.dataset.done;
  box.remove();
  button.focus();
}

async function download(name) {
  const response = await request("results").catch(() => null);
  if (!response?.ok) return complain($("#offline").textContent);
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

document.addEventListener("click", async (event) => {
  const { target } = event;
  if (!target.closest("#tools")) $("#tools details")?.removeAttribute("open");
  const button = target.closest("button");
  if (!button || button.hasAttribute("aria-disabled")) return;
  if (button.id === "next" && event.detail > 1) return;
  const data = button.dataset;
  if (data.confirm && !confirm(data.confirm)) {
    event.preventDefault();
  } else if (data.do) {
    await send("command", { do: data.do, on: +(data.on ?? 0) });
    refresh();
  } else if (data.slide && data.slide !== live.query.slide) {
    delete live.query.t;
    show({ slide: data.slide, same: false });
  } else if (data.export) {
    download(data.export);
  } else if (button.id === "copy") {
    copyLink(button);
  } else if (button.id === "other-address") {
    show({ address: live.query.address + 1 });
    kept.set("address", live.query.address);
  } else if (button.id === "open-roster") {
    show({ roster: true });
    $("#roster").showModal();
  }
});

$("#roster").addEventListener("close", () => show({ roster: false }));
document.addEventListener("input", ({ target }) => {
  show({ [target.name]: target.type === "checkbox" ? target.checked : target.value });
});
document.addEventListener("submit", ({ target }) => {
  if (target.method !== "post" || target.secret) return;
  unseen("input", { type: "hidden", name: "secret", value: live.key }, target);
});
// These are the keys that a presenter's remote sends.
document.addEventListener("keydown", (event) => {
  if (!["PageDown", "ArrowRight"].includes(event.key) || event.repeat) return;
  if (!$("#next") || $("#roster").open || event.altKey || event.metaKey) return;
  event.preventDefault();
  $("#next").click();
});
follow();
