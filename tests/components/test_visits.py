from types import SimpleNamespace

from dontguess.components.visits import Visits
from dontguess.settings import Settings
from tests.support.calling import wait

TOKEN = "0123456789abcdef" * 2


def request(host="localhost"):
    return SimpleNamespace(headers={"host": host}, client=SimpleNamespace(host="127.0.0.1"))


def own_machine():
    visits = Visits()
    visits.settings = Settings(idle_minutes=10)
    return visits


def test_an_idle_visit_is_forgotten_with_its_key_and_an_active_one_is_kept():
    visits = own_machine()
    idle = visits.open_page("idle", TOKEN, request()).visit
    active = visits.open_page("active", TOKEN[::-1], request()).visit
    wait(idle.access.connect("openai", "a-key", ""))
    idle.last_active -= 11 * 60
    active.last_active -= 9 * 60
    visits.sweep()
    assert (list(visits.pages), idle.access.links) == (["active"], {})
    assert list(visits.by_token.values()) == [active]


def test_a_request_through_a_proxy_is_a_strangers_even_with_the_owners_token():
    visits = own_machine()
    assert visits.open_page("own", TOKEN, request()).visit.access.takes_address("openai")
    relayed = visits.open_page("relayed", TOKEN, request("lecture.test"))
    assert not relayed.visit.access.takes_address("openai")
    assert visits.page("own", request("lecture.test")) is None
