"""Lingxi's special tokens, and how a poem is laid out with them."""

import re
from collections.abc import Sequence

from tokenizers import Tokenizer

from rhapsode.core.script import HAN_RANGES

UNKNOWN = "[UNK]"
ENGLISH = "[UNK-EW]"
TITLE = "[TITLE]"
START = "[START-OF-PASSAGE]"
NEWLINE = "[NEWLINE]"
END = "[END-OF-PASSAGE]"
SPECIAL_TOKENS = (UNKNOWN, ENGLISH, TITLE, START, NEWLINE, END)
_NOT_HAN = re.compile(f"[^{HAN_RANGES}]+")


def has_special_tokens(tokenizer: Tokenizer) -> bool:
    return all(tokenizer.token_to_id(token) is not None for token in SPECIAL_TOKENS)


class PoemCodec:
    """`title [TITLE] [START-OF-PASSAGE] line [NEWLINE] ... line [NEWLINE] [END-OF-PASSAGE]`."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        ids = [tokenizer.token_to_id(token) or 0 for token in SPECIAL_TOKENS]
        self.unknown, self.english, self.title, self.start, self.newline, self.end = ids

    def encode(self, texts: Sequence[str]) -> list[list[int]]:
        # Text that spells out a special token is only text.
        inert = [text.replace("[UNK", "[unk").replace("-PASSAGE]", "-passage]") for text in texts]
        inert = [text.replace(TITLE, "[title]").replace(NEWLINE, "[newline]") for text in inert]
        encodings = self.tokenizer.encode_batch_fast(inert, add_special_tokens=False)
        return [encoding.ids for encoding in encodings]

    def heading(self, title: Sequence[int], voiced: bool = False) -> list[int]:
        """What comes before the first line. An empty title gives the untitled form.

        The cue for a model's voice is the end token, which is otherwise never read.
        """
        return [self.end] * voiced + ([*title, self.title, self.start] if title else [self.start])

    def body(self, text: Sequence[int]) -> list[int]:
        return [*text, self.newline, self.end]

    def hidden_characters(self, text: str, tokens: Sequence[int]) -> int:
        """How many of a text's characters its unknown tokens stand for."""
        shown = sum(
            1 if token == self.newline else len(self.tokenizer.id_to_token(token) or "")
            for token in tokens
            if token not in (self.unknown, self.english)
        )
        return len(text) - shown


def token_names(tokenizer: Tokenizer) -> list[str]:
    return [tokenizer.id_to_token(token) or "" for token in range(tokenizer.get_vocab_size())]


def han_only(text: str) -> str:
    return _NOT_HAN.sub("", text)
