"""A frame that behaves as the one in which the Hugging Face Hub shows a Space."""

from tests.support.scripted import ScriptedServer, in_turn

# The host's half of iframe-resizer 4, and the Hub's switch for scrolling.
_HOST = """url => {
  document.head.innerHTML = '<meta name="viewport" content="width=device-width">';
  document.body.style.margin = 0;
  const frame = Object.assign(document.createElement("iframe"), { id: "space", src: url });
  frame.style = "display: block; width: 100%; height: 100vh; border: 0";
  frame.sandbox = "allow-downloads allow-forms allow-modals allow-popups"
    + " allow-popups-to-escape-sandbox allow-same-origin allow-scripts";
  const tell = (message) => frame.contentWindow.postMessage(`[iFrameSizer]${message}`, "*");
  const greet = () => tell("space:8:false:false:32:true:true:null:bodyOffset:null:null:0");
  frame.onload = greet;
  addEventListener("message", ({ data }) => {
    if (data.type === "SET_SCROLLING") frame.scrolling = data.enabled ? "yes" : "no";
    if (data === "[iFrameResizerChild]Ready") greet();
    const size = String(data).match(/^\\[iFrameSizer]space:([\\d.]+):[\\d.]+:(init|size)/);
    if (size) frame.style.height = `${size[1]}px`;
  });
  document.body.replaceChildren(frame);
}"""


def framed(page, url):
    """Show `url` in a page of another site, and return its frame."""
    with ScriptedServer(in_turn("")) as site:
        page.goto(site.root.replace("127.0.0.1", "localhost"))
    page.evaluate(_HOST, url)
    return page.locator("iframe").element_handle().content_frame()
