"""Learn's sliders beside an empty Gradio app's, and what the tab costs when it is first opened.

Usage: learn.py [MOVES], the number of moves of each slider (at most 10, the default).
"""

import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from benchmarks.page import EMPTY, SLIDER, report
from benchmarks.repaint import repaint_seconds
from tests.support.serving import Server, chromium

# No setting comes twice, so that the simulations are really run.
TENTHS = [tenth / 10 for tenth in (1, 9, 2, 8, 3, 7, 4, 6, 5, 0)]
SETTINGS = {
    "dilemma": TENTHS,
    "price": TENTHS,
    "leaderboards": TENTHS,
    "birthdays": [9, 0, 8, 1, 7, 2, 6, 3, 5, 4],
    "judging": range(10),
    "helps": TENTHS,
}


def seconds_to_show(page, address, selector):
    started = time.perf_counter()
    page.goto(address)
    page.locator(selector).wait_for()
    return time.perf_counter() - started


def make_first_move(page, name):
    page.locator(f"#learn-contents [data-lesson={name}]").click()
    picks = [f"{question}-0" for question in range(5)] if name == "dilemma" else ["0"]
    for pick in picks:
        page.locator(f"#learn-{name} .learn-choices [data-pick='{pick}']").click()
    page.locator(f"#learn-{name} .learn-why").wait_for()


def main(moves=10):
    with Server() as app, Server(command=EMPTY) as empty, chromium() as browser:
        page, yardstick = browser.new_page(), browser.new_page()
        loads = [
            (
                seconds_to_show(page, f"{app.url}?tab=learn", "#learn-dilemma .learn-choices"),
                seconds_to_show(yardstick, empty.url, SLIDER),
            )
            for _ in range(min(moves, 3))
        ]
        report("opening a link to Learn", loads)
        for name, values in SETTINGS.items():
            make_first_move(page, name)
            slider = f"#learn-{name} {SLIDER}"
            if name == "birthdays":  # The first of its two sliders.
                slider = f"#learn-{name} .learn-unnumbered {SLIDER}"
            pairs = [
                (
                    repaint_seconds(page, slider, f"#learn-{name} .learn-figure", [value]),
                    repaint_seconds(yardstick, SLIDER, "#shown"),
                )
                for value in values[:moves]
            ]
            report(f"moving the slider of {name}", pairs)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
