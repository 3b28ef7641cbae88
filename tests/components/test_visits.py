from types import SimpleNamespace

from dontguess.components.visit import Visit
from dontguess.components.visits import Visits
from dontguess.settings import Settings
from dontguess.texts import Words
from tests.support.calling import wait


def visit_of(session, **headers):
    request = SimpleNamespace(
        session_hash=session,
        headers={"host": "localhost"} | headers,
        client=SimpleNamespace(host="127.0.0.1"),
    )
    return Visit(Words(), Settings(idle_minutes=10), request)


def test_an_idle_visit_is_forgotten_with_its_key_and_an_active_one_is_kept():
    forgotten = []
    visits, idle, active = Visits(forgotten.append), visit_of("idle"), visit_of("active")
    visits.by_session |= {"idle": idle, "active": active}
    wait(idle.access.connect("openai", "a-key", ""))
    idle.last_seen -= 11 * 60
    active.last_seen -= 9 * 60
    visits.end_idle()
    assert (forgotten, list(visits.by_session), idle.access.links) == (["idle"], ["active"], {})


def test_a_visit_that_comes_through_a_proxy_is_a_strangers():
    assert visit_of("own").access.takes_address("openai")
    assert not visit_of("relayed", host="lecture.test").access.takes_address("openai")
