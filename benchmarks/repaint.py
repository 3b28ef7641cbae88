"""Timing a repaint from inside the page."""

_TIME_ONE_MOVE = """
async ([slider, watched, value]) => {
  // The content's words and lines only: Gradio starts a hidden timer as soon as a request leaves.
  const paths = (part) => [...part.querySelectorAll("path")].map((path) => path.getAttribute("d"));
  const content = (part) =>
    part && (part.querySelector(".prose") ?? part).textContent + paths(part).join();
  const drawn = () => watched.map((selector) => content(document.querySelector(selector)));
  const before = drawn();
  const input = document.querySelector(slider);
  const started = performance.now();
  input.value = value;
  input.dispatchEvent(new Event("input", { bubbles: true }));
  do {
    await new Promise(requestAnimationFrame);
    if (performance.now() - started > 30000) throw new Error("nothing was repainted");
  } while (drawn().some((now, index) => !now || now === before[index]));
  return (performance.now() - started) / 1000;
}
"""


def repaint_seconds(page, slider, watched, values=(0.5, 0.9)):
    """From moving a range input to the first frame in which all that is watched has changed.

    `slider` and `watched` are CSS selectors, the latter one or several. The slider goes to
    whichever of `values` it is not at.
    """
    value = next(v for v in values if v != float(page.locator(slider).input_value()))
    selectors = [watched] if isinstance(watched, str) else list(watched)
    page.wait_for_timeout(1000)  # Until the last move is wholly drawn.
    return page.evaluate(_TIME_ONE_MOVE, [slider, selectors, value])
