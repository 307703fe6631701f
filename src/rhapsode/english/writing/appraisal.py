"""Reads a whole poem with its idea and brief, and predicts its rating."""

from collections.abc import Sequence

import numpy as np

from rhapsode.core.arrays import Floats
from rhapsode.english.lexicon import stem
from rhapsode.english.sounds.pronunciation import words
from rhapsode.english.word_classes import FUNCTION_WORDS
from rhapsode.english.writing import critic
from rhapsode.english.writing.automaton import LINE_ENDS
from rhapsode.english.writing.brief import Brief
from rhapsode.english.writing.notebook import Notebook
from rhapsode.english.writing.voice import Voice

_READ_LINES = 14
_RATED_LINES = 5
_SOUND = 3.0
_USUAL_DOUBT = 0.7


def ratings(
    voice: Voice, brief: Brief, poems: Sequence[Sequence[str]], notebook: Notebook | None = None
) -> Floats:
    """From 1 to 5, for poems of one length. An unfinished one is rated on its latest lines."""
    notebook = notebook or Notebook(voice, brief)
    predicted = np.full(len(poems), _SOUND)
    if voice.has_poem_critic:
        [predicted] = voice.critics[critic.POEMS].read(features(voice, brief, poems, notebook))
    if notebook.reading:
        written = [at for at in range(len(poems[0])) if brief.wishes[at].is_written]
        texts = [tuple(poem[: at + 1]) for poem in poems for at in written[-_RATED_LINES:]]
        doubts = notebook.reading.doubts(texts).reshape(len(poems), -1)
        predicted = predicted - voice.settings.referee_rating * (doubts.mean(axis=1) - _USUAL_DOUBT)
    idea = _content(brief.request.idea or "")
    lost = np.array([len(idea - _content(" ".join(poem))) / max(1, len(idea)) for poem in poems])
    return np.asarray(predicted - voice.settings.lost_idea * lost, np.float32)


def features(
    voice: Voice, brief: Brief, poems: Sequence[Sequence[str]], notebook: Notebook | None = None
) -> Floats:
    """[poems, features]. Planned end words are left out, so that all drafts are read alike."""
    text, count = voice.word_tokens.text, len(poems[0])
    first = max(0, count - _READ_LINES)
    examples, heading = voice.prompting.opening(brief, brief.wishes[first:count])
    runs = []
    for poem in poems:
        tokens = voice.heading(heading)
        for index in range(first, count):
            tokens = tokens + text(voice.prompting.cue(brief, poem[:index]))
            if index >= count - _RATED_LINES:
                runs.append(tokens + text(poem[index].rstrip("".join(LINE_ENDS))))
            tokens += text(poem[index] + ("\n\n" if brief.wishes[index].ends_stanza else "\n"))
        runs.append(tokens)
    readouts = (notebook or Notebook(voice, brief)).readouts(examples, runs)
    readouts = readouts.reshape(len(poems), -1, readouts.shape[1])  # [poems, lines + 1, width]
    lines, last = readouts[:, :-1], readouts[:, -1]
    finished = lines.reshape(-1, lines.shape[2])
    doubts = critic.doubts(voice.critics[critic.LINES], finished, np.ones(len(finished), bool))
    doubts = doubts.reshape(len(poems), -1)
    measures = [doubts.mean(axis=1), doubts.max(axis=1), doubts[:, -1]]
    return np.hstack([lines.mean(axis=1), last, np.array(measures).T], dtype=np.float32)


def _content(text: str) -> set[str]:
    return {stem(word) for word in words(text) if word not in FUNCTION_WORDS}
