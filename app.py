"""The app, as a Hugging Face Space runs it."""

from dontguess.components.shell import build

demo = build()

if __name__ == "__main__":
    demo.launch()
