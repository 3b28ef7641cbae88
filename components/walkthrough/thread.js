// Keeps the newest thing in view: the end of the conversation, unless that would hide the last
// `data-anchor`. A reader who scrolls is left alone until the next step.
const scroller = element.closest("#walk-chat");
let step, following;

const follow = () => {
  const now = element.querySelector("[data-step]")?.dataset.step;
  if (now !== step) [step, following] = [now, true];
  if (!following) return;
  const anchor = [...element.querySelectorAll("[data-anchor]")].at(-1);
  const top = (part) => part.getBoundingClientRect().top;
  scroller.scrollTop = anchor ? scroller.scrollTop + top(anchor) - top(scroller) : scroller.scrollHeight;
};

new MutationObserver(follow).observe(element, { childList: true, subtree: true, attributeFilter: ["data-step"] });
new ResizeObserver(follow).observe(scroller);
for (const gesture of ["wheel", "pointerdown", "keydown"]) {
  scroller.addEventListener(gesture, () => { following = false; }, { passive: true });
}
