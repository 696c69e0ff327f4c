"""A reranker of the monoT5 kind: a text-to-text model is asked whether a text answers a question."""

import re
from collections.abc import Sequence
from importlib import import_module
from typing import Any

from nlu.errors import ModelError
from nlu.models.defaults import REVISIONS
from nlu.models.lazy import Lazy
from nlu.models.protocols import Reranker
from nlu.models.torch_backend import loading, one_at_a_time, sparing_torch

# In characters, so that the prompt's own words are never what is cut off.
LONGEST_QUESTION = 300
LONGEST_TEXT = 1000


class GenerativeReranker(Reranker):
    """Scores a text by the probability that the model's first word is `answers[0]` and not `answers[1]`."""

    def __init__(self, name: str, *, prompt: str, answers: Sequence[str]) -> None:
        self._prompt = prompt
        self._parts = Lazy(lambda: _load(name, answers))

    def logit(self, question: str, text: str) -> float:
        values = {"question": question[:LONGEST_QUESTION], "text": text[:LONGEST_TEXT]}
        prompt = re.sub(r"\{(question|text)\}", lambda found: values[found[1]], self._prompt)
        with one_at_a_time:
            tokenizer, model, (yes, no) = self._parts()
            inputs = tokenizer(prompt.encode(errors="ignore").decode(), return_tensors="pt", verbose=False)
            start = inputs.input_ids.new_tensor([[model.config.decoder_start_token_id]])
            logits = model(**inputs, decoder_input_ids=start, use_cache=False).logits[0, 0]
        return float(logits[yes] - logits[no])


def _load(name: str, answers: Sequence[str]) -> tuple[Any, Any, list[int]]:
    with loading(name) as source:
        sparing_torch()
        transformers = import_module("transformers")
        tokenizer = transformers.AutoTokenizer.from_pretrained(source, revision=REVISIONS.get(name))
        model = transformers.AutoModelForSeq2SeqLM.from_pretrained(source, revision=REVISIONS.get(name))
        model.requires_grad_(False)
    tokens = [tokenizer.encode(word, add_special_tokens=False)[0] for word in answers]
    if tokens[0] == tokens[1]:
        raise ModelError(f"To {name}, the answers {' and '.join(answers)} start alike: choose two others.")
    return tokenizer, model, tokens
