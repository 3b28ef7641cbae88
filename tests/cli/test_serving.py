"""`serve --lan`, which `make class` runs."""

import subprocess
import time

import psutil

from tests.support.serving import DONTGUESS, ROOT, Server


def test_make_class_listens_on_the_local_network_and_says_where_to_go():
    recipe = subprocess.check_output(["make", "--dry-run", "class"], cwd=ROOT, text=True)
    arguments = next(line for line in recipe.splitlines() if "-m dontguess" in line).split()[3:]
    with Server(command=[*DONTGUESS, *arguments]) as server:
        sockets = psutil.Process(server.process.pid).net_connections("tcp4")
        assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"0.0.0.0"}
        deadline = time.monotonic() + 60
        while "tab=classroom" not in server.log and time.monotonic() < deadline:
            time.sleep(0.1)
        assert f"Open {server.url}/?tab=classroom" in server.log


def test_lan_and_host_are_not_both_taken(dontguess):
    code, _, error = dontguess("serve --lan --host 127.0.0.1")
    assert (code, error) == (2, "dontguess: Give --lan or --host, not both.\n")
