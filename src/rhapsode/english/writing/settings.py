"""The search's settings: one record, which an adapter may carry in its `verse_adapter.json`.

Scores are in nats; widths are shares of the beam. The defaults suit a model with no critic. They
were chosen by blind ratings and by reading, on development topics.
"""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt

Pair = tuple[float, float]
Count = Annotated[int, Field(ge=1, le=64)]


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    ideas: Count = 12
    """How many are invented."""
    ideas_tried: Count = 1
    drafts: Count = 1
    """Searches for a short poem, or for each passage of a long one, that a critic picks among."""
    finalists: Count = 4
    doomed: PositiveFloat = 0.15
    """Halfway, a draft is given up if that many are rated above it, or one is by this much."""
    planned_ends: tuple[Annotated[int, Field(ge=0, le=5)], ...] = Field((0,), min_length=1)
    """For each draft in turn, how many last lines get their end words before any is written."""
    idea_temperature: tuple[PositiveFloat, PositiveFloat] = (0.5, 1.3)
    """At the least diversity and the most."""
    idea_word: float = 0.0
    own_idea_word: float = 0.0
    """For the first use of each word of an invented idea, and of the user's own."""
    stock_feeling: float = 0.0
    """For a `glad` or a `hope` that the user's idea lacks. An adapter may end every poem so."""
    strange_word: Pair = (5.0, 12.0)
    """In a sympathy or get-well card, for a word that no such card has; and none ends a line on."""
    lost_idea: float = 0.4
    """Off a poem's predicted rating, if it has none of the idea's words."""
    trusted: float = 2.5
    """A poem for someone is written again, more plainly, if it would be rated below this."""

    # A word's surprise is its -log P. One wrenched word spoils a poem more than several plain
    # ones mend it, so surprise above a threshold costs extra: (threshold, extra cost a nat).
    word_jolt: Pair = (3.0, 0.1)
    rhyme_jolt: Pair = (3.0, 1.3)
    mark_jolt: Pair = (0.4, 1.0)
    full_stop_jolt: Pair = (0.4, 3.0)

    critic: float = 14.0
    foresight: float = 2.5
    """For each nat of the critic's doubt, in a finished line and in an unfinished one."""
    critic_strain: float = 0.7

    best_drafts: Count = 4
    referee: float = 12.0
    """For each nat of the referee's doubt in a line. The critic's then counts half."""
    referee_strain: float = 1.2
    referee_rating: float = 1.0
    """Off a poem's predicted rating, for each nat of that doubt in its average line."""

    # Read as prose, a word may surprise this much, plus more for each Zipf point that it is rare.
    prose_word: float = 4.5
    prose_rarity: float = 1.3
    common_zipf: float = 5.3
    prose_shares: tuple[float, ...] = (1.0, 0.7, 0.4, 0.3, 0.3, 0.3)
    """How much an excess counts, from a line's last word backwards."""
    prose_pause: float = 1.2
    prose_stop: float = 1.6
    prose_cost: Pair = (1.0, 1.8)
    """For each nat of excess in the words, and at the mark."""
    prose_strain: float = 2.5
    proofread_width: float = 0.5

    # Surprise above these is strain: the poem probably sounds forced there.
    rhyme_strain: float = 4.5
    full_stop_strain: float = 0.8
    word_strain: float = 10.0
    strain_to_rewrite: float = 3.0
    """For each four lines. A passage above it is written once more, and the easier one is kept."""
    most_rewrites: int = 4
    """In one poem: enough for a sonnet, and a long poem's time stays in proportion."""

    word_bonus: float = 0.3
    """Offsets the model's liking for long words, which need fewer choices to fill a line."""
    run_on: float = 0.8
    weak_rhyme: float = 2.0
    function_rhyme: float = 1.2
    slant_rhyme: float = 0.5
    partner_wealth: float = 1.6
    required_word: Pair = (5.0, 11.0)
    """From the first line to the last, so that a word waits for a good place but not the last."""
    prospects: tuple[float, float, float] = (1.2, 1.0, 0.6)
    """Trust in the look-ahead, at one, two and three syllables from the rhyme."""
    end_prospect: float = 0.7

    # For a feature of 1 with its slider at 1.
    topical: float = 5.0
    sentiment: float = 4.5
    concreteness: float = 2.0
    alliteration: float = 3.5
    word_length: float = 2.2
    curse: float = 10.0
    most_for_a_curse: float = 11.5
    """Pushed any harder, a curse opens every line, whatever the grammar."""
    again: tuple[tuple[float, float, float, float], tuple[float, float, float, float]] = (
        (-10, -5, 0, 4),
        (-2.5, -0.3, 0, 0.6),
    )
    """For a content word and a function word that were used before, with the repetition slider at
    -1, -0.5, 0 and 1. Repeating is cheap for a model, so it takes less to invite than to deter."""
    slider_push: float = 1.0
    usual_topical: float = 5.0
    """Stands for `topical` up to that slider's default, where nothing pushes."""
    encouraged: float = 5.0
    named: float = 3.0
    addressed: float = 1.0
    """For `you`, in a poem for someone."""

    # Habits that no slider asks for.
    limp: float = 2.5
    stutter: float = 12.0
    same_opening: float = 2.5
    same_pair: float = 2.0
    same_triple: float = 6.0
    copied_phrase: float = 6.0
    copied_triple: float = 1.5
    second_curse: float = 3.0
    infinitive_ending: float = 0.8

    # Gumbel noise: on a poem's first word, on each content word for a whole poem, on each choice.
    opening_noise: float = 1.3
    taste_noise: float = 1.0
    choice_noise: float = 0.3

    margin: PositiveFloat = 8.0
    approach_margin: PositiveFloat = 10.0
    # In a line that may end on anything, and in one bound to a rhyme, where most faults are.
    early_width: Pair = (0.25, 0.5)
    approach_width: Pair = (0.4, 1.0)
    last_word_width: Pair = (0.75, 2.0)
    line_width: float = 0.4
    approach: PositiveInt = 3
    """Syllables before a rhyme in which the beam is at its widest."""
    second_look: PositiveInt = 5
    """Syllables that the search goes back when a rhyme comes out strained."""

    def at_best(self) -> "Settings":
        drafts = max(self.drafts, self.best_drafts)
        changes = {"drafts": drafts, "ideas_tried": drafts, "critic": self.critic / 2}
        return self.model_copy(update=changes)


# A critic tells an apt surprise from a wrenched one. It also pulls every line back toward the
# plain, so a slider must push harder.
_WITH_A_CRITIC = {"rhyme_jolt": (3.0, 0.1), "slider_push": 1.7}


def settings_for(carried: Mapping[str, Any], has_critic: bool) -> Settings:
    return Settings.model_validate({**(_WITH_A_CRITIC if has_critic else {}), **carried})
