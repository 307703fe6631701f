"""Which words the model expects a poem's lines to end on, given its idea.

A rhyme is opened before the search can know whether it can be answered. By counts alone, the
richest rhymes win, and every poem is set by the bay at night.
"""

import numpy as np

from rhapsode.core.arrays import Floats
from rhapsode.decoding.lockstep import Feed, Task
from rhapsode.english.writing.brief import Brief
from rhapsode.english.writing.lookahead import word_pairs
from rhapsode.english.writing.outline import ENDS
from rhapsode.english.writing.prompting import before_ends
from rhapsode.english.writing.voice import Voice
from rhapsode.models.protocol import Session

_MOST = 4.0


def aptness(voice: Voice, brief: Brief, session: Session, root: int) -> Task[Floats]:
    """[entries]: the log of how much likelier a word is to end a line here than in any poem."""
    lexicon, spelled, pairs = brief.plan.lexicon, voice.word_tokens, word_pairs()
    if not (voice.has_ideas and brief.plan.groups):
        return np.zeros(len(lexicon), np.float32)
    tokens = voice.heading(before_ends(brief) + ENDS)
    node, known = session.locate(root, tokens[:-1])
    [step] = yield [Feed(session, [node], [tokens[known:]], scored=False)]
    here = step.log_probs[0][session.columns(spelled.first[0].tolist())] + spelled.rest[0]
    anywhere = (pairs.frequency * pairs.ends_line)[:-1]
    gain = here - np.logaddexp.reduce(here) - np.log(anywhere / anywhere.sum())
    return np.append(gain.clip(-_MOST, _MOST), 0).astype(np.float32)[lexicon.word]
