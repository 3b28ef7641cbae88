"""The page: one folder a tab. Nothing outside it imports Gradio."""

import os

# Gradio reads these on import. Its periodic summary of events costs CPU and is never shown.
os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"
os.environ.setdefault("GRADIO_ANALYTICS_CACHE_FREQUENCY", "1000000000")
