"""Whole-process time of `dontguess run`, beside a bare litellm loop and Inspect AI.

Each sends the same prompts, 32 at a time, to a scripted server that replies after 200 ms.
Inspect AI needs an environment of its own, outside the checkout:

    python -m venv ../inspect && ../inspect/bin/pip install inspect-ai openai
    python benchmarks/running.py --inspect ../inspect --sizes 30 1000 10000
"""

import argparse
import asyncio
import json
import os
import re
import sys
import tempfile
import time
from math import ceil
from pathlib import Path

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT))

from dontguess.exam import Instructions, write_prompt  # noqa: E402
from dontguess.packs.export import pack_bytes  # noqa: E402
from tests.support.samples import sample_pack  # noqa: E402

DELAY, CONCURRENCY = 0.2, 32
MESSAGE = {"role": "assistant", "content": "ANSWER: A\nCONFIDENCE: 0.8"}
BODY = json.dumps(
    {
        "id": "1",
        "object": "chat.completion",
        "created": 1,
        "model": "x",
        "choices": [{"index": 0, "message": MESSAGE, "finish_reason": "stop"}],
        "usage": {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110},
    }
)
HEAD = f"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: {len(BODY)}"
RESPONSE = f"{HEAD}\r\n\r\n{BODY}".encode()

LITELLM_LOOP = f"""
import asyncio, json, sys, litellm
prompts = iter(json.load(open("prompts.json")))
async def work():
    for prompt in prompts:
        messages = [dict(role="user", content=prompt)]
        await litellm.acompletion(model="openai/x", messages=messages, api_base=sys.argv[1])
async def main():
    await asyncio.gather(*(work() for _ in range({CONCURRENCY})))
asyncio.run(main())
"""

INSPECT_TASK = f"""
import json, sys
from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.scorer import pattern
samples = [Sample(input=prompt, target="A") for prompt in json.load(open("prompts.json"))]
(log,) = eval(
    Task(dataset=samples, scorer=pattern("ANSWER: (.)")),
    model="openai-api/scripted/x",
    model_base_url=sys.argv[1],
    max_connections={CONCURRENCY},
    display="none",
)
sys.exit(log.status != "success")
"""


class Scripted(asyncio.Protocol):
    """Just enough HTTP, so that the server leaves the processor to the client being timed."""

    calls = 0

    def connection_made(self, transport):
        self.transport, self.received = transport, b""

    def data_received(self, data):
        self.received += data
        head, gap, body = self.received.partition(b"\r\n\r\n")
        length = re.search(rb"(?i)content-length: *(\d+)", head)
        if gap and len(body) >= (int(length[1]) if length else 0):
            self.received = b""
            Scripted.calls += 1
            asyncio.get_running_loop().call_later(DELAY, self.reply)

    def reply(self):
        if not self.transport.is_closing():
            self.transport.write(RESPONSE)


def contenders(url, inspect):
    """Each one's command, and what it adds to the environment."""
    ours = [sys.executable, "-m", "dontguess", "run", "openai/x", "--pack", "pack.jsonl"]
    ours += ["--concurrency", str(CONCURRENCY), "--json"]
    checkout = {"PYTHONPATH": str(ROOT)}
    found = {
        "dontguess --api-base": ([*ours, "--out", "direct.jsonl", "--api-base", url], checkout),
        # The path that a hosted provider's model takes.
        "dontguess through litellm": (
            [*ours, "--out", "litellm.jsonl"],
            checkout | {"OPENAI_BASE_URL": url},
        ),
        "bare litellm loop": ([sys.executable, "-c", LITELLM_LOOP, url], {}),
    }
    if inspect:
        python = inspect.absolute() / "bin" / "python"
        found["Inspect AI"] = ([str(python), "-c", INSPECT_TASK, url], {})
    return found


async def timed(command, environment, folder, items):
    offline = {"LITELLM_LOCAL_MODEL_COST_MAP": "True", "LITELLM_MODE": "PRODUCTION"}
    keys = dict.fromkeys(("OPENAI_API_KEY", "SCRIPTED_API_KEY"), "scripted")
    Scripted.calls, started = 0, time.perf_counter()
    process = await asyncio.create_subprocess_exec(
        *command,
        cwd=folder,
        env=os.environ | offline | keys | environment,
        stdout=asyncio.subprocess.DEVNULL,
        stderr=asyncio.subprocess.PIPE,
    )
    _, errors = await process.communicate()
    if process.returncode or Scripted.calls != items:
        sys.exit(f"{Scripted.calls} calls for {items} items:\n{errors.decode()}")
    return time.perf_counter() - started


def write_inputs(folder, items):
    pack = sample_pack(items // 2)
    (folder / "pack.jsonl").write_bytes(pack_bytes(pack, "jsonl"))
    prompts = [write_prompt(item.query, Instructions()) for item in pack.items]
    (folder / "prompts.json").write_text(json.dumps(prompts))


async def race(url, inspect, items):
    with tempfile.TemporaryDirectory() as folder:
        write_inputs(Path(folder), items)
        return {
            name: await timed(command, environment, folder, items)
            for name, (command, environment) in contenders(url, inspect).items()
        }


async def main(sizes, inspect):
    server = await asyncio.get_running_loop().create_server(Scripted, "127.0.0.1", 0)
    url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1"
    # An untimed round, so that nobody pays for compiling its modules or for a cold disk.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    await race(url, inspect, 2)
    print("| items | program | seconds | ÷ ideal | ÷ bare litellm | ÷ Inspect AI |")
    print("|---|---|---|---|---|---|")
    for items in sizes:
        seconds = await race(url, inspect, items)
        ideal = ceil(items / CONCURRENCY) * DELAY
        references = (ideal, seconds["bare litellm loop"], seconds.get("Inspect AI"))
        for name, taken in seconds.items():
            ratios = " | ".join(f"{taken / other:.2f}" if other else "–" for other in references)
            print(f"| {items} | {name} | {taken:.1f} | {ratios} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--sizes", type=int, nargs="+", default=[30, 1000], help="even numbers")
    parser.add_argument("--inspect", type=Path, help="a virtual environment with Inspect AI")
    chosen = parser.parse_args()
    if any(size < 2 or size % 2 for size in chosen.sizes):
        parser.error("items come in pairs, so each size must be even")
    asyncio.run(main(chosen.sizes, chosen.inspect))
