"""A request as a list of lines to write, with whatever cannot be met refused at once."""

import unicodedata
from collections import Counter
from dataclasses import dataclass

from rhapsode.chinese.language import CHINESE
from rhapsode.chinese.modern.choices import NO_TRACK, rhyme_track
from rhapsode.chinese.modern.tokens import han_only
from rhapsode.chinese.sounds.rhyme import simplified
from rhapsode.chinese.tact import is_festive, tactless
from rhapsode.core.errors import InputError
from rhapsode.core.forms import MAX_LINES, Slot, line_labels
from rhapsode.core.request import Request

FEWEST_FREE_LINES = 4
MOST_FREE_LINES = 16
YOU = "你"
# Model-written. Single characters with an innocent sense, such as 操 and 日, count only in phrases.
_CURSES = (
    "他妈的 她妈的 你妈的 去你妈 妈的逼 妈逼 妈了个 娘希匹 操你 操他 操她 我操 操蛋 卧槽 肏 屄 屌 "
    "日你 狗日 干你娘 傻逼 傻比 牛逼 装逼 二逼 煞笔 鸡巴 婊 贱人 贱货 骚货 荡妇 王八蛋 王八羔子 "
    "混蛋 浑蛋 混账 滚蛋 杂种 狗娘养 狗屎 狗屁 放屁 屁眼 龟儿子 兔崽子 去死吧"
)
CURSES = _CURSES.split()


@dataclass(frozen=True)
class LinePlan:
    rhyme: str | None = None
    """Set only where another line shares it."""
    label: str | None = None
    stanza: int | None = None
    """None leaves stanza breaks to the model."""
    kept: str | None = None
    initial: str | None = None


@dataclass(frozen=True)
class Plan:
    lines: list[LinePlan]
    fewest: int
    """The poem may end after this many of the lines."""
    required: list[str]
    """Those that no kept line holds."""
    encouraged: list[str]
    banned: list[str]
    kept_tracks: dict[str, int]
    """The rhymes that kept lines decide."""
    warnings: list[str]
    tactless: list[str]
    is_festive: bool
    to: str | None = None

    def own_texts(self, voiced: bool = False) -> list[tuple[str, str]]:
        """The user's texts, each with its spelling for the model.

        A voice knows no names, so it reads `to` as 你, and puts the name where that would go.
        """
        texts = [*self.required, *self.encouraged]
        texts += [f"{line.kept}\n" for line in self.lines if line.kept]
        texts += [line.initial for line in self.lines if line.initial]
        readings = {self.to: YOU} if voiced else {}
        return [(text, readings.get(text) or simplified(text).lstrip()) for text in texts]


def make_plan(request: Request, bans_curses: bool) -> Plan:
    initials = _initials(request.acrostic)
    lines, fewest = _lay_out(request, initials)
    kept = [line.kept for line in lines if line.kept]
    wanted = dict.fromkeys(filter(None, [request.to, *request.require]))
    required = [word for word in wanted if not any(word in line for line in kept)]
    if required and len(kept) == len(lines):
        raise InputError(f"every line is kept, so {required[0]!r} has no place", "require")
    banned = [form for word in request.avoid for form in (word, simplified(word))]
    for option, texts in (("keep", kept), ("require", required), ("acrostic", initials)):
        for text in texts:
            if word := next((w for w in banned if w in text or w in simplified(text)), None):
                raise InputError(f"{word!r} is avoided, but {text!r} holds it", option)
    encouraged = [word for word in dict.fromkeys(request.encourage) if word not in required]
    if bans_curses:
        banned += [word for word in CURSES if not any(word in t for t in (*required, *initials))]
    tracks, warnings = _kept_rhymes(lines)
    manners = tactless(request), is_festive(request)
    return Plan(lines, fewest, required, encouraged, banned, tracks, warnings, *manners, request.to)


def _initials(acrostic: str | None) -> list[str]:
    if not acrostic:
        return []
    initials = [char for char in acrostic if unicodedata.category(char)[0] in "LNS"]
    if not 0 < len(initials) <= MAX_LINES:
        raise InputError(f"an acrostic has 1 to {MAX_LINES} characters, marks aside", "acrostic")
    return initials


def _lay_out(request: Request, initials: list[str]) -> tuple[list[LinePlan], int]:
    form, count = CHINESE.form_of(request), request.lines
    if form.refrains:
        raise InputError("a Chinese form with refrains needs tones", "form")
    if request.rhyme_book:
        raise InputError("a rhyme book is for a classical form, such as qijue", "rhyme_book")
    if not (count or form.is_free):
        count = max(form.length, len(initials))
    if initials and count and count != len(initials):
        raise InputError(
            f"the acrostic has {len(initials)} characters, but the poem has {count} lines",
            "acrostic",
        )
    count = count or len(initials)
    last_kept = max(request.keep, default=0)
    if count and last_kept > count:
        raise InputError(f"cannot keep line {last_kept}: the poem has {count} lines", "keep")
    most = count or min(MAX_LINES, max(MOST_FREE_LINES, last_kept + FEWEST_FREE_LINES))
    slots = [Slot(spec.rhyme, spec.stanza) for spec in CHINESE.lay_out(request, count)]
    labels, sharing = line_labels(slots), Counter(slot.rhyme for slot in slots)
    lines = []
    for index in range(most):
        kept, initial = request.keep.get(index + 1), initials[index] if initials else None
        if kept and initial and not _begins(simplified(kept), simplified(initial)):
            raise InputError(
                f"kept line {index + 1} does not begin with the acrostic's {initial!r}", "keep"
            )
        if slots:
            slot = slots[index]
            rhyme = slot.rhyme if sharing[slot.rhyme] > 1 else None
            lines.append(LinePlan(rhyme, labels[index], slot.stanza, kept, initial))
        else:
            lines.append(LinePlan(stanza=0 if count else None, kept=kept, initial=initial))
    return lines, count or min(most, max(FEWEST_FREE_LINES, last_kept + 1))


def _begins(line: str, initial: str) -> bool:
    return line.lstrip(" \t\u3000“‘「『（《").startswith(initial)


def _kept_rhymes(lines: list[LinePlan]) -> tuple[dict[str, int], list[str]]:
    tracks: dict[str, int] = {}
    endings, warnings = set(), []
    for number, line in enumerate(lines, 1):
        earlier = [(han_only(other.kept or ""), other.rhyme) for other in lines[: number - 1]]
        is_refrain = (
            line.kept and han_only(line.kept) and (han_only(line.kept), line.rhyme) in earlier
        )
        if line.kept and line.rhyme and not is_refrain:
            track = rhyme_track(simplified(line.kept))
            ending = (line.rhyme, simplified(han_only(line.kept)[-1:]))
            if track == NO_TRACK:
                warnings.append(f"kept line {number} does not end on a syllable that can rhyme")
            elif tracks.setdefault(line.rhyme, track) != track or ending in endings:
                warnings.append(f"kept line {number} does not rhyme with an earlier kept line")
            endings.add(ending)
    return tracks, warnings
