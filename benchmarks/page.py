"""Start-up, moving t and memory, beside an empty Gradio app in the same run."""

import sys
import time
from pathlib import Path
from statistics import median

import psutil

sys.path.insert(0, str(Path(__file__).parents[1]))

from benchmarks.repaint import repaint_seconds
from tests.support.serving import Server, chromium

EMPTY = (sys.executable, "benchmarks/empty_app.py")
APP = (sys.executable, "app.py")
SLIDER = "input[type=range]"
CHARTS = ["#walk-by-item .scatterlayer", "#walk-by-threshold .layer-above .shapelayer"]


def start_up(command):
    started = time.perf_counter()
    with Server(command=command):
        return time.perf_counter() - started


def report(name, pairs):
    ours, empty = (median(column) for column in zip(*pairs, strict=True))
    print(f"{name}: {ours / empty:.2f} times the empty app ({ours:.3f} s against {empty:.3f} s)")


def main():
    report("start-up", [(start_up(APP), start_up(EMPTY)) for _ in range(5)])
    with Server() as app, Server(command=EMPTY) as empty, chromium() as browser:
        page, yardstick = browser.new_page(), browser.new_page()
        yardstick.goto(empty.url)
        page.goto(app.url)
        page.get_by_role("button", name="Just watch").click()
        page.get_by_role("button", name="Run the rest").click()
        page.locator(CHARTS[1]).wait_for(state="attached")
        page.locator("#report section").wait_for()
        for name, watched in [
            ("scores", ["#scoreboard"]),
            ("scores and charts", ["#scoreboard", *CHARTS]),
        ]:
            moves = [
                (
                    repaint_seconds(page, SLIDER, watched),
                    repaint_seconds(yardstick, SLIDER, "#shown"),
                )
                for _ in range(15)
            ]
            report(f"moving t after 60 items, {name}", moves)

        page.get_by_role("button", name="Settings").click()
        page.get_by_label("Run live").check()
        page.get_by_role("button", name="Just watch").click()
        page.get_by_role("button", name="Run the rest").click(timeout=600_000)
        page.locator("#report section").wait_for(timeout=600_000)
        resident = psutil.Process(app.process.pid).memory_info().rss
        print(f"memory after a live run of the default model: {resident / 2e9:.2f} times 2 GB")


if __name__ == "__main__":
    main()
