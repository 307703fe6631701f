"""Other tools doing the English writer's work, for benchmarks/speed.py."""

import json
import time
from functools import cache
from statistics import median

import numpy as np

from rhapsode.core.arrays import HOST
from rhapsode.core.request import parse_request
from rhapsode.core.style import DEFAULT_STYLE
from rhapsode.english.sounds.pronunciation import words
from rhapsode.english.writing.automaton import COMMA, LINE_ENDS, Automaton, capitalised
from rhapsode.english.writing.brief import prepare
from rhapsode.english.writing.headings import heading
from rhapsode.english.writing.spelling import Spelling
from rhapsode.english.writing.word_tokens import WordTokens
from rhapsode.models.cores import usable_cores
from rhapsode.models.hub import checkpoint_folder


def automaton_for(topic):
    return Automaton(prepare(parse_request({"topic": topic}), DEFAULT_STYLE).plan)


class Transformers:
    """fp32 beam search of width 16, with only the heading as its prompt."""

    def __init__(self, model):
        import torch
        import transformers

        torch.set_num_threads(usable_cores())
        transformers.logging.disable_progress_bar()
        folder = checkpoint_folder(model)
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        self.network = transformers.AutoModelForCausalLM.from_pretrained(
            folder, dtype=torch.float32
        )
        self.free("a warm-up", 2)

    def free(self, topic, length):
        return self._generate(topic, min_new_tokens=length, max_new_tokens=length)

    def bound(self, topic, _length):
        automaton, end = automaton_for(topic), self.tokenizer.eos_token_id
        spelling = Spelling(automaton, WordTokens(self.tokenizer.backend_tokenizer), HOST, False)
        spelling.bind(self)
        skip = len(self.tokenizer(heading(topic, None, [])).input_ids)

        @cache
        def threads(tokens):
            """Each way to read the tokens: a state, and the tokens still owed to reach it."""
            if not tokens:
                return [(automaton.start(), ())]
            found = []
            for state, owed in threads(tokens[:-1]):
                if owed:
                    found += [(state, owed[1:])] * (owed[0] == tokens[-1])
                elif not automaton.finished(state):
                    fits = automaton.allowed(state) & (spelling.first_columns(state) == tokens[-1])
                    found += [
                        (
                            automaton.advance(state, choice),
                            tuple(spelling.tokens(state, choice)[1:]),
                        )
                        for choice in np.flatnonzero(fits).tolist()
                    ]
            return found

        def allowed(_, ids):
            tokens = set()
            for state, owed in threads(tuple(ids[skip:].tolist())):
                if owed or automaton.finished(state):
                    tokens.add(owed[0] if owed else end)
                else:
                    tokens.update(spelling.first_columns(state)[automaton.allowed(state)].tolist())
            return list(tokens) or [end]

        options = {"prefix_allowed_tokens_fn": allowed, "early_stopping": True}
        return self._generate(topic, max_new_tokens=80, **options)

    def columns(self, tokens):
        return list(tokens)

    def _generate(self, topic, **options):
        prompt = self.tokenizer(heading(topic, None, []), return_tensors="pt")
        started = time.perf_counter()
        self.network.generate(**prompt, num_beams=16, do_sample=False, pad_token_id=0, **options)
        return time.perf_counter() - started


def own_masks(poem):
    started = time.perf_counter()
    automaton = automaton_for(poem.topic)
    set_up, state, masks = time.perf_counter() - started, automaton.start(), []
    chance = np.random.default_rng(0)
    while not automaton.finished(state):
        started = time.perf_counter()
        mask = automaton.allowed(state)
        masks.append(time.perf_counter() - started)
        state = automaton.advance(state, int(chance.choice(np.flatnonzero(mask))))
    return f"{set_up * 1000:.0f} ms; {median(masks) * 1000:.2f} ms"


def _grammar(poem):
    """The poem's meter over our lexicon. A grammar cannot choose rhymes, so it gets the poem's."""
    automaton = automaton_for(poem.topic)
    lexicon, line = automaton.lexicon, automaton.plan.lines[0]
    closing, rules, terminals = line.fit.template.closing, ["start: l0p0 l1p0 l2p0 l3p0"], {}

    def terminal(mask, place):
        texts = sorted({f" {t}" if place else capitalised(t) for t in lexicon.text[mask].tolist()})
        return terminals.setdefault(" | ".join(map(json.dumps, texts)), f"W{len(terminals)}")

    for number, written in enumerate(poem.lines):
        last = np.char.lower(lexicon.text) == words(written.text)[-1]
        rhymes = np.isin(lexicon.tail, lexicon.tail[last])
        for place in range(closing + 1):
            fits, ways = np.isfinite(line.fit.cost[place]), []
            for after in range(place + 1, closing + 1):
                if (mask := fits & (lexicon.length == after - place)).any():
                    ways.append(f'{terminal(mask, place)} ","? l{number}p{after}')
            if (mask := rhymes & (line.fit.end_start == place)).any():
                ways.append(f"{terminal(mask, place)} /[{''.join(LINE_ENDS[:COMMA])}]?\\n/")
            rules.append(f"l{number}p{place}: " + (" | ".join(ways) or '"\\u0000"'))
    return "\n".join(rules + [f"{name}: {body}" for body, name in terminals.items()])


def llguidance_masks(model, poem):
    try:
        import llguidance
    except ImportError:
        return "not run: pip install llguidance"
    tokenizer = llguidance.LLTokenizer(
        str(checkpoint_folder(model) / "tokenizer.json"), eos_token=0
    )
    roomy = dict.fromkeys(["initial_lexer_fuel", "step_lexer_fuel", "max_grammar_size"], 10**9)
    grammar, masks = _grammar(poem), []
    started = time.perf_counter()
    limits = llguidance.LLParserLimits(max_lexer_states=10**7, step_max_items=10**9, **roomy)
    matcher = llguidance.LLMatcher(tokenizer, grammar, log_level=0, limits=limits)
    set_up = time.perf_counter() - started
    for token in tokenizer.tokenize_str(str(poem)):
        started = time.perf_counter()
        matcher.compute_bitmask()
        masks.append(time.perf_counter() - started)
        if not matcher.consume_token(token):
            return f"failed: {matcher.get_error().splitlines()[0]}"
    return f"{set_up * 1000:.0f} ms; {median(masks) * 1000:.2f} ms"
