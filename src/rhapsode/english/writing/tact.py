"""What a poem for someone must not say: an invented relative, death or age, or the wrong mood.
A poem on a grief, for anyone or no one, is never cheerful.

Words are banned outright, so that no search can reach them. Phrases are ruled out as they arise.
"""

import re
from collections.abc import Sequence
from itertools import dropwhile, pairwise

import numpy as np

from rhapsode.core.arrays import Bools
from rhapsode.core.request import Request
from rhapsode.english.lexicon import Lexicon, label, stem
from rhapsode.english.sounds.pronunciation import words
from rhapsode.english.word_classes import FUNCTION_WORDS, word_set
from rhapsode.english.writing.headings import in_words

_MOODS = {
    "grief": r"sympath|condol|funeral|memori(al|am)|in memory|bereave|eulog|\bloss\b|grie[fv]|"
    r"mourn|\bdied\b|\bdeath\b|passed away|passing|put to sleep|miscarr",
    "illness": r"get.?well|(feel|get).?better|recover|surgery|operation|hospital|illness|\bill\b|"
    r"\bsick|chemo|cancer|injur|accident|diagnos",
    "joy": r"birthday|wedding|anniversar|baby|\bbirth\b|graduat|retire|congrat|thank|valentine|"
    r"new (job|home|house|year)|engage|promot|christmas|christening|holiday|'s day|housewarm|"
    r"welcome|celebrat|good luck|mitzvah",
}
GRAVE_MOODS = ("grief", "illness")
# Any word of a row, in the brief, frees the whole row.
_RELATIVES = """mother mom mum mama mommy mummy ma; father dad daddy papa pa; parent; sister sis;
    brother bro; sibling; twin; son; daughter; husband hubby; wife wives; spouse; aunt auntie;
    uncle; cousin; niece; nephew; grandmother grandma granny nana gran; grandparent; grandson;
    grandfather grandpa granddad grandad; granddaughter; grandchild grandchildren grandkid;
    boyfriend; girlfriend; widow; bride groom; baby newborn"""
_KIN = [word_set(row) for row in _RELATIVES.split(";")]
_IMPLIED_KIN = {
    r"wedding|engage": "bride husband wife",
    r"baby|\bbirth\b|newborn|christening": "baby parent",
}
_DEATH = word_set(
    """die dies died dying dead death deadly grave graveyard funeral coffin casket tomb tombstone
    headstone cemetery burial bury buried corpse ghost hearse widow kill murder"""
)
_MOURNING = _DEATH | word_set("grief grieve mourn sorrow weep wept ashes")
_ILLNESS = word_set("cancer disease tumor chemo ill illness sick hospital coma divorce")
_MERELY_UNWELL = word_set("ill illness sick hospital")
_HARSH = word_set(
    """blame fault guilt guilty shame ashamed deserve careless clumsy stupid fool foolish idiot lazy
    ugly hate useless worthless selfish boring dumb gay"""
)
_CHEERFUL = word_set(
    """joke fun funny hilarious silly ridiculous lucky luck glad happy thankful party celebrate
    hooray congratulations cheers prank relieved"""
)
_FLIPPANT = _CHEERFUL | word_set("finally replace corpse rot kill murder")
_FAREWELLS = word_set("goodbye farewell")
_PARTING = r"farewell|good.?bye|leav|mov(e|ing)|retir|voyage|last day"
_AGES = word_set(in_words(" ".join(map(str, [*range(3, 20), *range(20, 100, 10)]))))
_TENS = word_set(in_words(" ".join(map(str, range(20, 100, 10)))))
_UNITS = word_set(in_words(" ".join(map(str, range(1, 10)))))
_ENDEARMENTS = word_set("dear dearest darling sweet lovely")
_BEFORE_A_NAME = FUNCTION_WORDS | word_set(
    """hello hi hey thank thanks love sorry welcome congratulations luck birthday anniversary
    christmas goodbye farewell goodnight well friend"""
)
_AS_IF_DEAD = """you died;you're dead;you are dead;you're gone;you are gone;you were gone;
    you've gone;you have gone;you passed;lost you;losing you;your grave;your funeral;
    your death;buried you;remember you;mourn you;you used to;you lived;goodbye;in peace"""
_AS_IF_MISSED = "miss you;missed you;missing you;without you;you left;you were;you went"
_AS_IF_ALIVE = "get well;come back;comes back;be back;be home;come home;still alive;not dead"
_AS_IF_HOPELESS = (
    "never heal;never walk;won't heal;never be;too late;get worse;getting worse;give up"
)


def _phrases(*lists: str) -> set[tuple[str, ...]]:
    return {tuple(phrase.split()) for phrase in ";".join(lists).split(";")}


class Tact:
    def __init__(self, request: Request) -> None:
        self.is_personal = bool(request.to or request.occasion or request.about)
        self.banned: frozenset[str] = frozenset()
        """Stems."""
        self.facts: list[str] = []
        """The words by which a poem shows that it has used `about`."""
        self.grave_mood: str | None = None
        self._jarring: set[tuple[str, ...]] = set()
        self._numbers: set[tuple[str, str]] = set()
        """The brief's tens, each with its unit or with nothing."""
        self._name = (request.to or "").lower().split()
        why = f"{request.occasion or ''} {request.topic}".lower().replace("’", "'")
        about = in_words(request.about or "")
        insisted = [request.idea or "", *request.require, *request.rhyme_words, *request.encourage]
        insisted += request.keep.values()
        brief = " ; ".join([why, about, request.to or "", request.speaker or "", *insisted])
        brief = " ".join(words(in_words(brief).replace("-", " ")))
        if not self.is_personal:
            if mood_of(why) == "grief":
                self.banned = frozenset(set(map(stem, _CHEERFUL)) - _stems(brief))
            return
        self._numbers = {_number(*pair) for pair in pairwise([*brief.split(), ""])}
        implied = " ".join(kin for sign, kin in _IMPLIED_KIN.items() if re.search(sign, why))
        told = _stems(f"{brief} {implied}")
        mood = mood_of(why) or mood_of(about.lower())
        self.grave_mood = mood if mood in GRAVE_MOODS else None

        unknown = {word for row in _KIN if not told & set(map(stem, row)) for word in row}
        unknown |= _AGES
        if request.to or request.occasion or mood:
            unknown |= _HARSH
            unknown |= _FLIPPANT if mood == "grief" else _MOURNING
            unknown |= _ILLNESS - (_MERELY_UNWELL if mood == "illness" else set())
            unknown |= _FLIPPANT - {"glad", "happy", "thankful"} if mood == "illness" else set()
            unknown |= set() if re.search(_PARTING, f"{why} {about}".lower()) else _FAREWELLS
        banned = set(map(stem, unknown)) - told
        if mood == "joy":  # Even a death that the facts speak of.
            banned |= set(map(stem, _MOURNING)) - _stems(" ".join([why, *insisted]))
        self.banned = frozenset(banned)

        if request.to:
            self._jarring = _wrong_voice(request.to, brief) | _wrong_mood(
                request.to, mood, why, about
            )
            self._jarring = {p for p in self._jarring if " ".join(p) not in brief}
        generic = _stems(f"{why} {request.to or ''} love like always year") | self.banned
        self.facts = [
            word.removesuffix("'s")
            for word in words(about.replace("-", " "))
            if word.removesuffix("'s") not in FUNCTION_WORDS and stem(word) not in generic
        ]

    def allows(self, lexicon: Lexicon) -> Bools:
        """[entries]"""
        if not self.banned:
            return np.ones(len(lexicon), bool)
        return ~np.isin(lexicon.stem, [label(word) for word in self.banned])

    def jars(self, spoken: Sequence[str]) -> bool:
        """Whether these words end in a phrase that must not be said."""
        is_number = self.is_personal and len(spoken) > 1 and spoken[-2] in _TENS
        if is_number and _number(*spoken[-2:]) not in self._numbers:
            return True
        return any(tuple(spoken[-length:]) in self._jarring for length in (1, 2, 3))

    def miscalls(self, text: str) -> bool:
        """Whether a line ends in the reader's name with a label on it, as in `Chimpanzee Chloe`."""
        spoken = text.lower().split()
        if not spoken or spoken[-1] not in self._name:
            return False
        before = [word for word in spoken[:-1] if word not in self._name]
        before = list(dropwhile(_ENDEARMENTS.__contains__, reversed(before)))[:1]
        return any(
            word in ("a", "an", "the") or not (word.endswith(",") or word in _BEFORE_A_NAME)
            for word in before
        )

    def offends(self, text: str) -> bool:
        spoken = words(text.replace("-", " "))
        jars = any(self.jars(spoken[: end + 1]) for end in range(len(spoken)))
        return jars or not self.banned.isdisjoint(map(stem, spoken))

    def lacks_facts(self, text: str) -> bool:
        return bool(self.facts) and _stems(text).isdisjoint(map(stem, self.facts))


def _number(tens: str, following: str) -> tuple[str, str]:
    return tens, following if following in _UNITS else ""


def _stems(text: str) -> set[str]:
    return set(map(stem, words(text.replace("-", " "))))


def mood_of(text: str) -> str | None:
    return next((mood for mood, sign in _MOODS.items() if re.search(sign, text)), None)


def _wrong_voice(to: str, brief: str) -> set[tuple[str, ...]]:
    """The speaker must not claim the reader's name or family, nor give the reader children."""
    claims = _phrases("i'm;i am;we're;we are;name is;call me")
    found = {(*claim, name) for claim in claims for name in words(to) if name not in FUNCTION_WORDS}
    for row in _KIN:
        theirs = re.search(rf"\b(my|our)( \w+)? ({'|'.join(row)})", brief) or row & set(words(to))
        if not theirs:
            found |= {(owner, word) for owner in ("my", "our") for word in row}
    if not re.search(r"\b(child|kid|son|daughter|baby|boy|girl|twin|mom|mother|dad|father)", brief):
        found |= _phrases("your child;your children;your kids;our child;our children;our kids")
    return found


def _wrong_mood(to: str, mood: str | None, why: str, about: str) -> set[tuple[str, ...]]:
    if mood == "illness":
        return _phrases(_AS_IF_DEAD, _AS_IF_HOPELESS)
    if mood != "grief":
        return _phrases("you died;you're dead;you are dead;lost you;in peace")
    said_dead = re.search(rf"\b{re.escape(to)},? (who |has )?(died|passed)", about, re.IGNORECASE)
    if said_dead or re.search(r"memori|in memory|eulog", why):
        return _phrases(_AS_IF_ALIVE)
    name = " ".join(words(to)[-1:])
    of_reader = f"{name} died;{name} is gone;{name} has died;{name} was;miss {name};lost {name}"
    return _phrases(_AS_IF_DEAD, _AS_IF_MISSED, _AS_IF_ALIVE, of_reader)
