"""The search's settings. Scores are in nats; widths are shares of the beam.

They were chosen by reading poems on development topics, none of them in benchmarks/topics-en.txt.
"""

# A word's surprise is its -log P. One wrenched word spoils a poem more than several plain ones
# mend it, so surprise above a threshold costs extra: (threshold, extra cost a nat).
WORD_JOLT = (3.0, 0.1)
RHYME_JOLT = (3.0, 1.3)
MARK_JOLT = (0.4, 1.0)
FULL_STOP_JOLT = (0.4, 3.0)

CRITIC = 4.0
FORESIGHT = 3.0
"""For each nat of the critic's doubt, in a finished line and in an unfinished one."""
CRITIC_STRAIN = 0.7

# Read as prose, a word may surprise this much, plus more for each Zipf point that it is rare.
PROSE_WORD = 4.5
PROSE_RARITY, COMMON_ZIPF = 1.3, 5.3
PROSE_SHARES = (1.0, 0.7, 0.4, 0.3, 0.3, 0.3)
"""How much an excess counts, from a line's last word backwards."""
PROSE_PAUSE = 1.2
PROSE_STOP = 1.6
PROSE_COST = (1.0, 1.8)
"""For each nat of excess in the words, and at the mark."""
PROSE_STRAIN = 2.5
PROOFREAD_WIDTH = 0.5

# Surprise above these is strain: the poem probably sounds forced there.
RHYME_STRAIN = 4.5
FULL_STOP_STRAIN = 0.8
WORD_STRAIN = 10.0
STRAIN_TO_REWRITE = 2.0
"""For each four lines. A passage above it is written once more, and the easier one is kept."""

WORD_BONUS = 0.3
"""Offsets the model's liking for long words, which need fewer choices to fill a line."""
RUN_ON = 0.8
WEAK_RHYME = 2.0
FUNCTION_RHYME = 1.2
SLANT_RHYME = 0.5
PARTNER_WEALTH = 1.8
REQUIRED_WORD = (5.0, 11.0)
"""From the first line to the last, so that a word waits for a good place but not the last one."""
PROSPECTS = (0.9, 0.6, 0.3)
"""Trust in the look-ahead, at one, two and three syllables from the rhyme."""
END_PROSPECT = 0.7

# Gumbel noise: on a poem's first word, on each content word for a whole poem, and on each choice.
OPENING_NOISE = 1.3
PERSONAL_DARING = 0.4
"""A poem for someone has few good ways to open."""
TASTE_NOISE = 0.8
CHOICE_NOISE = 0.5

MARGIN = 6.0
APPROACH_MARGIN = 8.0
EARLY_WIDTH = 0.65
FREE_LINE_WIDTH = 0.6
LAST_WORD_WIDTH = 0.6
LINE_WIDTH = 0.4
APPROACH = 3
"""Syllables before a rhyme in which the beam is at its widest."""
SECOND_LOOK = 5
"""Syllables that the search goes back when a rhyme comes out strained."""
