// The Hub shows a Space in a frame that cannot scroll, and makes it as tall as the page asks.
const framed = parent !== window;

const fitFrame = () => {
  const { size } = parentIFrame;
  const content = document.querySelector("#dg-tabs");
  // Room for an open list at the foot of a short tab.
  const fit = () => size(Math.ceil(Math.max(content.getBoundingClientRect().bottom + scrollY + 60, 700)));
  // Gradio's own measure gives up after four growths in a row, and would undo this one.
  parentIFrame.size = fit;
  new ResizeObserver(fit).observe(content);
};

if (framed) {
  // The window is as tall as its content, so its height says nothing of the screen's.
  document.documentElement.style.setProperty("--dg-screen", `${screen.availHeight - 200}px`);
  if (window.parentIFrame) fitFrame();
  else addEventListener("gradio:iframe-resizer-ready", fitFrame, { once: true });
}

