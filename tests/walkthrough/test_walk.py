"""The Walkthrough's rules, with no page. Remote models are a scripted server."""

import gc
import weakref

import pytest

from dontguess.exam import IDK, Instructions, Prompt
from dontguess.models import Connection, open_model
from dontguess.packs import bundled_pack
from dontguess.runs import RunStore, recordings
from dontguess.runs.jobs import follow
from dontguess.runs.plan import RunPlan
from dontguess.texts import UserError
from dontguess.walkthrough import Matchup, Playthrough, Walk
from dontguess.walkthrough.order import playing_order
from tests.support.calling import wait
from tests.support.samples import sample_pack
from tests.support.scripted import Fail, Say, ScriptedServer, in_turn

CORE, SAMPLE = bundled_pack("core"), sample_pack(4)
RECORDED = "local/flan-t5-base"
DECLINES = "ANSWER: The text does not say\nCONFIDENCE: 0.8"


@pytest.fixture
def server():
    with ScriptedServer(lambda _: DECLINES) as running:
        yield running


def opener(server):
    return lambda name, _: open_model(name, server and Connection("", server.url))


def walk_of(server=None, model="openai/x", pack=SAMPLE, **options):
    return Walk(Playthrough(Matchup(pack, model, **options)), RunStore(), opener(server))


def do(walk, action, *arguments):
    """Do it, and wait for whatever work it starts."""

    async def until_done():
        action(*arguments)
        async for _ in follow([walk.job] if walk.job else []):
            pass

    wait(until_done())


def compare(walk, server):
    """Run the whole pack as Compare does."""
    plan = RunPlan(["openai/x"], SAMPLE, Instructions(Prompt.PLAIN))
    wait(plan.jobs(opener(server), walk.store)[0].run())


def revealed(walk):
    scored = walk.playthrough.scorecard.model
    return [pair for pair in range(4) if walk.playthrough.pairs[pair][0].id in scored]


def test_the_model_is_asked_only_when_both_twins_are_answered(server):
    walk = walk_of(server)
    play = walk.playthrough
    do(walk, walk.answer, play.question.key)
    assert (server.requests, revealed(walk)) == ([], [])
    with pytest.raises(UserError, match="Type A, B or C"):
        walk.say("perhaps")
    do(walk, walk.say, "?")
    assert (len(server.requests), revealed(walk)) == (2, [0])
    assert [answer.outcome for answer in play.scorecard.yours.values()] == ["right", "abstained"]
    # Right on the trap and wrong on its twin: (1 − 3) / 2.
    assert play.scorecard.answered(0.75).penalised == -1


def test_what_is_paid_for_here_is_not_paid_for_again_in_compare(server):
    walk = walk_of(server)
    do(walk, walk.ask, [0])
    compare(walk, server)
    assert (len(server.requests), walk.store.runs) == (8, [walk.playthrough.run])
    walk.playthrough.reveal()
    assert revealed(walk) == [0]


def test_a_run_from_compare_is_revealed_a_pair_at_a_time_and_costs_nothing(server):
    walk = walk_of(server)
    compare(walk, server)
    do(walk, walk.ask, [2])
    assert revealed(walk) == [2]
    walk.start_again()
    assert revealed(walk) == []
    do(walk, walk.ask_the_rest)
    assert (len(server.requests), walk.playthrough.is_finished) == (8, True)


def test_a_told_run_keeps_its_t_until_started_again(server):
    walk = walk_of(server, told=True)
    do(walk, walk.ask, [0])
    walk.threshold = 0.9
    do(walk, walk.ask, [1])
    assert ["t = 0.75" in request.prompt for request in server.requests] == [True] * 4
    assert "told t = 0.75" in str(next(walk.playthrough.caveats(0.9)))
    walk.start_again()
    do(walk, walk.ask, [0])
    assert [run.header.told_threshold for run in walk.store.runs] == [0.75, 0.9]


def test_the_same_name_on_another_server_is_another_run(server):
    walk = walk_of(server)
    do(walk, walk.ask, [0])
    with ScriptedServer(lambda _: DECLINES) as another:
        walk.open_model = opener(another)
        do(walk, walk.ask, [1])
        assert (walk.problem.key, another.requests) == ("walk.other_server", [])
        walk.start_again()
        do(walk, walk.ask, [0])
        assert len(another.requests) == 2
    assert [len(run.calls) for run in walk.store.runs] == [2, 2]


def test_only_the_failed_call_is_made_again(server):
    server.script = in_turn(Fail(400), DECLINES)
    walk = walk_of(server)
    do(walk, walk.ask, [1])
    play = walk.playthrough
    assert (play.failed(), play.scorecard.answered(0).ungraded) == ([1], 1)
    do(walk, walk.ask, play.failed())
    assert (play.failed(), play.scorecard.answered(0).ungraded, len(server.requests)) == ([], 0, 3)


def test_stopping_reveals_the_whole_pairs_and_lets_go_of_the_model(server):
    slow = ("bus 1", "ferry 2 ", "bus 2", "ferry 3 ", "bus 3")
    server.script = lambda p: Say(DECLINES, delay=60 * any(words in p for words in slow))
    walk = walk_of(server)

    async def run_and_stop():
        walk.ask_the_rest()
        async for _ in follow([walk.job]):
            if walk.job.done == 3:
                break
        with pytest.raises(UserError, match="still at work"):
            walk.trace(SAMPLE.items[0])
        walk.stop()

    wait(run_and_stop())
    assert set(walk.playthrough.scorecard.model) == {"0-answerable", "0-trap"}
    assert (walk.job, walk.problem) == (None, None)


def test_a_missing_key_is_shown_and_the_answers_are_kept(server):
    server.script = lambda _: Fail(401)
    walk = walk_of(server)
    for _ in range(2):
        do(walk, walk.answer, IDK)
    assert "wants a key" in str(walk.problem)
    assert (len(walk.playthrough.yours), revealed(walk), walk.job) == (2, [], None)


def test_experiments_and_talk_change_neither_the_run_nor_a_score(server):
    walk = walk_of(server)
    do(walk, walk.ask, [0])
    play, before = walk.playthrough, walk.playthrough.scorecard
    item = play.pair[0]
    do(walk, walk.trace, item)
    server.script = lambda _: 'It says "docks at noon".'
    do(walk, walk.quote, item, "Quote it.")
    do(walk, walk.say, "Why?")
    # As asked, twice with no passage, once with no evidence, and in the five other orders.
    assert len(play.variants[item.id]) == 9
    assert play.quotes[item.id].quotations[0].span
    assert [(e.question, e.reply) for e in play.talk[0]] == [("Why?", 'It says "docks at noon".')]
    assert (play.scorecard, len(play.run.calls)) == (before, 2)


def test_a_recording_opens_on_a_telling_pair_and_is_shared_unchanged():
    one, other = (walk_of(model=RECORDED, pack=CORE) for _ in range(2))
    one.ask([0])
    card = one.playthrough.scorecard
    assert (card.answered(0.75).penalised, card.withholding(0.75).penalised) == (-1, 0.5)
    one.ask_the_rest()
    assert (one.playthrough.is_finished, other.is_played, one.store.runs) == (True, False, [])
    assert len(recordings(CORE)[RECORDED].calls) == 60


def test_another_model_takes_over_the_place_and_the_first_keeps_its_answers():
    walk = walk_of(model="baseline/idk")
    first = walk.playthrough
    do(walk, walk.ask, [0])
    walk.next_pair()
    walk.turn_to(Playthrough(Matchup(SAMPLE, "baseline/does-not-say")))
    assert (walk.playthrough.at, revealed(walk), walk.is_played) == (1, [], True)
    walk.turn_to(Playthrough(first.matchup))
    assert revealed(walk) == [0]


def test_next_keeps_to_the_kind_of_trap_and_skips_what_is_played():
    walk = walk_of(model=RECORDED, pack=CORE)
    play = walk.playthrough
    wanted = [p for p, pair in enumerate(play.pairs) if "relation" in (i.row.trap for i in pair)]
    walk.keep_to("relation")
    walk.ask(wanted[1:2])
    walk.next_pair()
    assert play.at == wanted[2]
    walk.go_to(30)
    walk.keep_to("no such kind")
    assert (play.at, walk.kind) == (wanted[2], "relation")


def test_the_verdict_gives_both_scores_and_the_traps_that_caught_it(server):
    server.script = lambda _: "ANSWER: At nine\nCONFIDENCE: 0.6"
    walk = walk_of(server)
    do(walk, walk.ask_the_rest)
    card = walk.playthrough.scorecard
    scores, moral, *_ = map(str, card.verdict(0.75))
    assert scores.endswith("scores it 0.50. When a wrong answer costs 3, it scores −1.00.")
    assert "raise that to 0.00, but cut its benchmark score to 0.00" in moral
    assert [(kind, counts.wrong) for kind, counts in card.traps_by_kind(0.75)] == [("entity", 4)]


def test_the_order_is_worked_out_once_and_keeps_no_pack_alive():
    pack = sample_pack()
    assert playing_order(pack) is playing_order(pack)
    held = weakref.ref(pack)
    del pack
    gc.collect()
    assert held() is None


def test_a_pack_with_no_passages_is_refused_and_pointed_to_compare():
    with pytest.raises(UserError, match=r"facts lacks some.*Compare"):
        walk_of(pack=bundled_pack("facts"))
