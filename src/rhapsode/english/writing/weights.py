"""The search's settings. Scores are in nats; widths are shares of the beam.

They were chosen by blind ratings and by reading, on development topics; see docs/benchmarks.md.
"""

# A word's surprise is its -log P. One wrenched word spoils a poem more than several plain ones
# mend it, so surprise above a threshold costs extra: (threshold, extra cost a nat).
WORD_JOLT = (3.0, 0.1)
RHYME_JOLT = (3.0, 1.3)
JUDGED_RHYME_JOLT = (3.0, 0.1)
"""With a critic, which tells an apt surprise from a wrenched one."""
MARK_JOLT = (0.4, 1.0)
FULL_STOP_JOLT = (0.4, 3.0)

CRITIC = 14.0
FORESIGHT = 2.5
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
STRAIN_TO_REWRITE = 3.0
"""For each four lines. A passage above it is written once more, and the easier one is kept."""
MOST_REWRITES = 4
"""In one poem: enough for a sonnet, and a long poem's time stays in proportion."""

WORD_BONUS = 0.3
"""Offsets the model's liking for long words, which need fewer choices to fill a line."""
RUN_ON = 0.8
WEAK_RHYME = 2.0
FUNCTION_RHYME = 1.2
SLANT_RHYME = 0.5
PARTNER_WEALTH = 1.6
REQUIRED_WORD = (5.0, 11.0)
"""From the first line to the last, so that a word waits for a good place but not the last one."""
PROSPECTS = (1.2, 1.0, 0.6)
"""Trust in the look-ahead, at one, two and three syllables from the rhyme."""
END_PROSPECT = 0.7

# Gumbel noise: on a poem's first word, on each content word for a whole poem, and on each choice.
OPENING_NOISE = 1.3
TASTE_NOISE = 1.0
CHOICE_NOISE = 0.3

MARGIN = 8.0
APPROACH_MARGIN = 10.0
# In a line that may end on anything, and in one that is bound to a rhyme, where most faults are.
EARLY_WIDTH = (0.25, 0.5)
APPROACH_WIDTH = (0.4, 1.0)
LAST_WORD_WIDTH = (0.75, 2.0)
LINE_WIDTH = 0.4
APPROACH = 3
"""Syllables before a rhyme in which the beam is at its widest."""
SECOND_LOOK = 5
"""Syllables that the search goes back when a rhyme comes out strained."""
