"""Gradio's theme, with the system's fonts so that the page fetches nothing from outside."""

import gradio as gr


def theme() -> gr.themes.Base:
    return gr.themes.Base(
        primary_hue="indigo",
        neutral_hue="slate",
        font=["system-ui", "sans-serif"],
        font_mono=["ui-monospace", "monospace"],
    ).set(
        body_text_size="15px",
        body_text_color_subdued="*neutral_500",
        button_primary_background_fill="*primary_600",
        button_primary_background_fill_hover="*primary_700",
        button_secondary_background_fill="*neutral_100",
        button_secondary_background_fill_hover="*neutral_200",
        button_secondary_background_fill_dark="*neutral_700",
        button_secondary_background_fill_hover_dark="*neutral_600",
        button_large_text_size="15px",
        button_large_text_weight="500",
        block_background_fill_dark="*neutral_900",
        input_background_fill_dark="*neutral_800",
        layout_gap="12px",
    )
