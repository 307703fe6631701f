"""The shipped model, end to end."""

import json
import subprocess
import sys
from pathlib import Path
from statistics import geometric_mean

import pytest

from rhapsode.chinese.modern.companions import SHIPPED
from rhapsode.chinese.modern.plan import CURSES
from rhapsode.chinese.modern.recitation import LineFilter, openings
from rhapsode.chinese.modern.tokens import han_only
from rhapsode.chinese.sounds.rhyme import track_of
from rhapsode.chinese.tact import BRIGHT, DARK
from rhapsode.core.errors import InputError
from rhapsode.core.poem import Listener
from rhapsode.core.request import Request
from rhapsode.decoding.reader import Text
from rhapsode.training.corpus import read_corpus

QUICK = {"candidates": 1, "lines": 4}


def texts(poem):
    return [line.text for line in poem.lines]


def test_a_plain_install_writes_without_pytorch_or_thulac():
    script = (
        "import sys; sys.modules.update(torch=None, thulac=None, transformers=None)\n"
        "from rhapsode.cli.main import main; main(['write', '春水', '--json', '--seed', '1'])"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    poem = json.loads(done.stdout)
    assert (poem["language"], poem["form"], poem["model"]) == ("zh", "free", "rhapsode-zh")
    assert 4 <= len(poem["lines"]) <= 16
    assert all(line["stress"] is None and han_only(line["text"]) for line in poem["lines"])


def test_the_shipped_model_is_small():
    assert sum(file.stat().st_size for file in SHIPPED.iterdir()) <= 40e6


def test_the_seed_decides_the_poem_and_the_script_does_not(poet):
    poem = texts(poet.write("故乡", seed=1, **QUICK))
    assert poem == texts(poet.write("故鄉", seed=1, **QUICK))
    assert poem != texts(poet.write("故乡", seed=2, **QUICK))


@pytest.mark.parametrize("topic", ["AI 时代", "㵘", "[END-OF-PASSAGE]湖", "很长的题目" * 100])
def test_no_special_token_is_printed(poet, topic):
    poem = poet.write(topic, language="zh", sampler="pure", seed=0, **QUICK)
    assert len(poem.lines) == 4
    assert not any(char.isascii() for char in "".join(str(poem).split()))


def test_a_topic_that_the_model_cannot_read_is_warned_of(poet):
    assert "stray" in poet.write("🌊", language="zh", seed=0, lines=1).warnings[0]


def test_rhymes_and_stanzas_follow_the_scheme(poet):
    poem = poet.write("码头", scheme="AA XA", seed=0)
    assert [f"{line.rhyme}{line.stanza}" for line in poem.lines] == ["A0", "A0", "B1", "A1"]
    rhymed = [han_only(texts(poem)[number]) for number in (0, 1, 3)]
    assert len(set(map(track_of, rhymed))) == 1
    assert len({line[-1] for line in rhymed}) == 3


def test_an_acrostic_prints_the_users_characters_a_line_each(poet):
    poem = poet.write("生日", acrostic="樂㵘好吗？", keep={3: "好不好？"}, seed=0)
    assert [line[0] for line in texts(poem)] == list("樂㵘好吗")
    assert texts(poem)[2] == "好不好？"


def test_kept_lines_that_do_not_rhyme_stay_with_a_warning(poet):
    poem = poet.write("湖", scheme="AA", keep={1: "  我看见月光", 2: "你走过田野"})
    assert texts(poem) == ["  我看见月光", "你走过田野"]
    assert "does not rhyme" in poem.warnings[0]


def test_a_required_word_lands_in_different_places(poet):
    poems = [poet.write("湖", require=["石头"], seed=seed, **QUICK) for seed in range(8)]
    places = {next(n for n, line in enumerate(texts(poem)) if "石头" in line) for poem in poems}
    assert places - {0, 3}


def count(poet, words, topic="沙漠", **options):
    poems = [str(poet.write(topic, seed=seed, **QUICK, **options)) for seed in range(6)]
    return sum(poem.count(word) for poem in poems for word in words)


def test_encourage_and_avoid(poet):
    assert count(poet, ["苹果"], encourage=["苹果"]) >= count(poet, ["苹果"]) + 2
    assert count(poet, "的沙", avoid=["的", "沙"]) == 0


def test_the_topical_slider_chooses_related_lines(poet):
    def related(weight):
        poems = (poet.write("沙漠", style={"topical": weight}, lines=2, seed=n) for n in range(3))
        return sum(map("".join(map(str, poems)).count, ["沙", "骆驼", "戈壁", "绿洲", "荒"]))

    assert related(1) >= related(-1) + 3


def test_the_sentiment_slider(poet):
    def brightness(weight):
        style = {"sentiment": weight}
        return count(poet, BRIGHT, "傍晚", style=style) - count(poet, DARK, "傍晚", style=style)

    assert brightness(1) > 0 > brightness(-1)


def test_the_diversity_slider_doubles_the_surprise(poet):
    def perplexity(q):
        poems = [poet.write("湖", diversity=q, trace=True, lines=3, seed=n) for n in range(3)]
        return 1 / geometric_mean(step["model"] for poem in poems for step in poem.trace)

    assert perplexity(0.8) > 2 * perplexity(0.2)


def test_a_poem_for_someone_has_their_name_and_no_grief(poet):
    grave = {"keep": {1: "我来到爷爷的坟前"}, "style": {"sentiment": -1}}
    assert count(poet, "死坟墓葬病", "清明", **grave) > 6
    assert count(poet, "死坟墓葬病", "奶奶的生日", **grave) == 6
    poem = str(poet.write(occasion="婚礼", to="林晓", keep={1: "海子和李白"}, seed=0, **QUICK))
    assert "林晓" in poem and poem.count("李") == poem.count("海子") == 1


def test_suggest_carries_on_in_the_scheme(poet):
    lines = poet.suggest("妈妈把月亮泡进茶缸\n我在电话这头说很好", 2, scheme="ABAB", seed=0)
    assert len({line.text for line in lines}) == 2
    assert {track_of(han_only(line.text)) for line in lines} == {track_of("茶缸")}


def test_the_repetition_slider(poet):
    def variety(weight):
        poem = poet.write("湖", style={"repetition": weight}, lines=10, candidates=1, seed=0)
        return len(set(han_only(str(poem)))) / len(han_only(str(poem)))

    assert variety(-1) > variety(1) + 0.15


def test_the_curse_slider(poet):
    def chance(weight):
        poem = poet.write(
            "脏话", sampler="top-k", top_k=1, keep={1: "你这个"}, style={"curse": weight}, **QUICK
        )
        return str(poem)

    assert not any(map(chance(-1).count, CURSES))
    assert any(map(chance(1).count, CURSES))


def test_the_trace_spells_the_poem_and_shows_the_reshaping(poet):
    poem = poet.write("湖", trace=True, diversity=0.8, seed=0, **QUICK)
    assert "".join(step["token"] for step in poem.trace).split() == str(poem).split()
    assert any(step["after"] > 2 * step["before"] for step in poem.trace)
    plain = poet.write("湖", trace=True, sampler="pure", seed=0, **QUICK)
    assert all(step["after"] == step["before"] for step in plain.trace)


def test_lines_are_announced_as_they_are_written(poet):
    heard = []
    listener = Listener(on_line=lambda number, line, settled: heard.append((number, line)))
    poem = poet.compose(Request(topic="湖", **QUICK), listener)
    assert heard == list(enumerate(poem.lines, 1))


def test_only_lines_that_the_critic_keeps_are_announced(poet):
    heard = []
    listener = Listener(on_line=lambda number, line, settled: heard.append((number, line)))
    poem = poet.compose(Request(topic="生日", to="林晓", seed=0), listener)
    assert heard == list(enumerate(poem.lines, 1))
    assert "林晓" in "".join(texts(poem)[:5])


def test_no_line_of_the_voice_is_recited(poet):
    corpus = read_corpus(Path(__file__).parents[3] / "corpora/zh-modern.jsonl.xz")
    taught = {line for poem in corpus for line in poem.text.split() if len(line) >= 5}
    for seed, topic in enumerate(["晚风", "春天", "妈妈", "思念"]):
        assert not taught.intersection(texts(poet.write(topic, diversity=0, seed=seed)))


def test_the_critic_prefers_a_line_to_its_words_reversed(poet):
    writer = poet.load("zh").modern

    def approval(words):
        reader = writer.reader(echo=0, voiced=True)
        [before] = [after] = reader.extend([Text(tuple(writer.prompt("晚风")))], [()])
        for token in writer.dialect.encode("".join(words) + "\n"):
            [after] = reader.extend([after], [[token]])
        return writer.critic.approval("晚风", ["".join(words)], before, after)

    words = ["晚风", "从", "湖面", "上", "吹来"]
    assert 0 > approval(words) > approval(words[::-1]) + 1


def test_a_poem_may_be_longer_than_the_context(poet):
    assert len(set(texts(poet.write("湖", lines=50, candidates=1, seed=0)))) == 50


def test_an_english_option_is_refused_by_name(poet):
    with pytest.raises(InputError, match="meter"):
        poet.write("湖", meter="iambic pentameter")


def test_the_line_filter_knows_long_lines_whatever_their_punctuation():
    lines = LineFilter().adding(openings(["风把昨天的云，吹到山那边去", "不到十个字的一行"]))
    assert lines.recites("风把昨天的云，吹到", "山那")
    assert lines.recites("他说风把昨天的云吹到山", "那边")
    assert not lines.recites("风把昨天的云吹到", "海那边")
    assert not lines.recites("不到十个字的", "一行")
