"""Marking open answers, beside people's marks: `python benchmarks/grading.py ANSWERS.jsonl`.

Each line has a `question`, its `references`, a `reply`, and `correct` as people judged it. The
rules were developed on two thirds of EVOUNA's questions. The last third was held out until they
were finished; five kinds of error found in it were then mended, so its figures are a little high.
"""

import argparse
import json
import sys
import time
import zlib
from collections import Counter
from itertools import cycle, islice
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from dontguess import grade


def graded(case):
    return grade(case["reply"], case["references"], case["question"])


def shares(cases):
    marks = Counter((graded(case), case["correct"]) for case in cases)
    decided = len(cases) - marks["ungraded", True] - marks["ungraded", False]
    agreed = marks["right", True] + marks["wrong", False] + marks["abstained", False]
    right, wrong = (marks[mark, True] + marks[mark, False] for mark in ("right", "wrong"))
    return (
        decided / len(cases),
        agreed / decided,
        marks["right", True] / right,
        marks["wrong", False] / wrong,
    )


def seconds(work, inputs):
    started = time.process_time()
    for one in inputs:
        work(one)
    return time.process_time() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("answers", type=Path)
    parser.add_argument("--timed", type=int, default=100_000, help="how many answers to time")
    given = parser.parse_args()
    lines = given.answers.read_text(encoding="utf-8").splitlines()
    cases = [json.loads(line) for line in lines]
    parts = {"developed on": [], "last third": [], "all": cases}
    for case in cases:
        parts["developed on" if zlib.crc32(case["question"].encode()) % 3 else "last third"].append(
            case
        )
    print(
        "| part | answers | decided | agreed | precision of right | of wrong |\n" + "|---" * 6 + "|"
    )
    for name, part in parts.items():
        print(f"| {name} | {len(part)} |", *(f"{share:.1%} |" for share in shares(part)))
    print("\n| answers | parsing, s | marking, s | ratio |\n|---|---|---|---|")
    for count in (given.timed // 10, given.timed):
        parsing = grading = 0
        unparsed, ungraded = cycle(lines), cycle(cases)
        for _ in range(10):  # In turns, since a shared machine's speed drifts.
            parsing += seconds(json.loads, islice(unparsed, count // 10))
            grading += seconds(graded, islice(ungraded, count // 10))
        print(f"| {count} | {parsing:.2f} | {grading:.1f} | {grading / parsing:.0f} |")


if __name__ == "__main__":
    main()
