"""The yardstick: a Gradio app with one slider that repaints one line of text."""

import gradio as gr

with gr.Blocks(analytics_enabled=False) as demo:
    slider, shown = gr.Slider(0, 0.99, 0.75, step=0.01), gr.HTML(elem_id="shown")
    slider.change(str, slider, shown, show_progress="hidden", trigger_mode="always_last")

if __name__ == "__main__":
    demo.launch(ssr_mode=False)
