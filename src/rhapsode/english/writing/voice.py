"""A loaded model, with the way of prompting it and the judges that were chosen for it."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import ValidationError

from rhapsode.core.errors import ModelError
from rhapsode.english.topics import Topics
from rhapsode.english.writing import critic
from rhapsode.english.writing.automaton import Automaton, capitalised
from rhapsode.english.writing.brief import Brief
from rhapsode.english.writing.critic import Probe
from rhapsode.english.writing.judging import AsProse, ByCritic, Judge, Refereed
from rhapsode.english.writing.prompting import ByCues, ByExample, ByOutline, Prompting
from rhapsode.english.writing.proofreading import Proofreader
from rhapsode.english.writing.referee import Reading, Referee
from rhapsode.english.writing.settings import Settings, settings_for
from rhapsode.english.writing.word_tokens import WordTokens, output_cut
from rhapsode.models.adapter import CUED, OUTLINED, PLAIN, RECORD, find_adapter
from rhapsode.models.loading import load_model
from rhapsode.models.protocol import ROOT, LanguageModel, Session

_LEAST_CONTEXT = 1024
_PROMPTINGS: dict[int, Prompting] = {PLAIN: ByExample(), CUED: ByCues(), OUTLINED: ByOutline()}


@dataclass(frozen=True)
class Voice:
    model: LanguageModel
    word_tokens: WordTokens
    topics: Topics
    settings: Settings
    prompting: Prompting
    critics: dict[str, Probe]
    """By file name, those that the adapter has."""
    referee: Referee | None = None

    @property
    def has_ideas(self) -> bool:
        """Whether it has learned to invent an idea, and to plan end words."""
        return isinstance(self.prompting, ByOutline)

    @property
    def rates_poems(self) -> bool:
        return self.referee is not None or self.has_poem_critic

    @property
    def has_poem_critic(self) -> bool:
        return {critic.LINES, critic.POEMS} <= self.critics.keys()

    def session(self, examples: str, extra_tokens: Sequence[int] = ()) -> tuple[Session, int]:
        """A session that has read the example poems, if there are any, and its last node."""
        if not examples:
            return self.model.session(extra_tokens), ROOT
        # The letter makes the last line break tokenize as it does before a heading.
        return self.model.primed(self.model.tokenizer.encode(examples + "A").ids[:-1], extra_tokens)

    def heading(self, text: str) -> list[int]:
        """Its tokens, less the middle of one too long to leave room for the poem."""
        tokens, half = self.word_tokens.text(text), min(240, self.model.context // 7)
        return tokens if len(tokens) <= 2 * half else tokens[:half] + tokens[-half:]

    def judge(
        self,
        brief: Brief,
        automaton: Automaton,
        extra_tokens: Sequence[int],
        wanted: int,
        reading: Reading | None,
    ) -> Judge:
        own = self._own_judge(brief, automaton, extra_tokens, wanted)
        return Refereed(own, reading, automaton, self.settings) if reading else own

    def _own_judge(
        self, brief: Brief, automaton: Automaton, extra_tokens: Sequence[int], wanted: int
    ) -> Judge:
        settings = self.settings
        if critic.LINES in self.critics:
            return ByCritic(self.critics[critic.LINES], automaton, settings)
        title = capitalised(brief.topic)
        reader = Proofreader(self.model, self.word_tokens, settings, extra_tokens, title)
        width = max(1, round(brief.request.beam * settings.proofread_width), 2 * wanted - 1)
        return AsProse(reader, automaton, settings, width)


def load_voice(source: str, device: str, name: str) -> Voice:
    model, adapter = load_model(source, device, output_cut()), find_adapter(source)
    if model.context < _LEAST_CONTEXT:
        raise ModelError(
            f"{name} reads {model.context} tokens at a time, and English poems need "
            f"{_LEAST_CONTEXT}"
        )
    paths = [adapter.folder / file for file in critic.FILES] if adapter else []
    critics = {path.name: Probe.load(path) for path in paths if path.exists()}
    try:
        settings = settings_for(adapter.settings if adapter else {}, critic.LINES in critics)
    except ValidationError as invalid:
        problem = invalid.errors()[0]
        raise ModelError(
            f"the setting {problem['loc'][0]} in {source}/{RECORD}: {problem['msg']}"
        ) from None
    prompting = _PROMPTINGS[adapter.format if adapter else PLAIN]
    return Voice(model, WordTokens(model.tokenizer), Topics(), settings, prompting, critics)
