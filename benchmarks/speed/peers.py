"""The rivals. Each runs in a process of its own, where Loket's limits on threads do not reach it.

    python peers.py CLASS CLOCK

reads calls as lines of JSON, and answers each with its result and its time, taken here so that the pipe is not
counted. It imports nothing of Loket, and runs on Rasa's Python 3.10.
"""

import asyncio
import json
import os
import sys
import time
import warnings
from pathlib import Path
from typing import Any


class Rasa:
    """Rasa's NLU, trained and run in this process."""

    def train(self, folder: str) -> None:
        from rasa.model_training import train_nlu

        self.model = train_nlu(str(Path(folder, "config.yml")), str(Path(folder, "nlu.yml")), folder)

    def prepare(self) -> None:
        from rasa.core.agent import Agent

        self.load_agent, self.loop = Agent.load, asyncio.new_event_loop()

    def load(self) -> None:
        self.agent = self.load_agent(self.model)

    def answer(self, question: str) -> str:
        return str(self.loop.run_until_complete(self.agent.parse_message(question))["intent"]["name"])


class SentenceTransformers:
    """Nearest-neighbour search and reranking, with sentence-transformers."""

    def load(self, encoder: str, reranker: str) -> None:
        from sentence_transformers import CrossEncoder, SentenceTransformer

        self.encoder, self.reranker = (
            SentenceTransformer(encoder, device="cpu").float(),
            CrossEncoder(reranker, device="cpu"),
        )
        self.clear()

    def use_threads(self, count: int) -> None:
        import torch

        torch.set_num_threads(count)

    def clear(self) -> None:
        self.texts: list[str] = []

    def add(self, texts: list[str], batch: int) -> None:
        import torch

        vectors = self._encode(texts, batch)
        self.vectors = torch.cat([self.vectors, vectors]) if self.texts else vectors
        self.texts += texts

    def nearest(self, question: str) -> int:
        return int((self.vectors @ self._encode(question)).argmax())

    def search(self, question: str, depth: int, batch: int) -> list[int]:
        rows: list[int] = (self.vectors @ self._encode(question)).topk(depth).indices.tolist()
        rows.sort(key=lambda row: len(self.texts[row]))  # so that a small batch needs little padding
        scores = self.reranker.predict([(question, self.texts[row]) for row in rows], batch_size=batch)
        return [rows[place] for place in (-scores).argsort()]

    def _encode(self, texts: str | list[str], batch: int = 1) -> Any:
        return self.encoder.encode(texts, batch_size=batch, convert_to_tensor=True, normalize_embeddings=True)


class SklearnRvm:
    """The relevance vector classifier of sklearn-rvm."""

    def load(self, samples: list[list[float]], labels: list[str]) -> None:
        import numpy as np
        from sklearn_rvm import EMRVC

        self.make, self.samples, self.labels = EMRVC, np.array(samples), np.array(labels)

    def fit(self, kernel: str, gamma: float, threads: int, iterations: int = 5000) -> None:
        from threadpoolctl import threadpool_limits

        with threadpool_limits(threads):
            self.machine = self.make(kernel=kernel, gamma=gamma, max_iter=iterations).fit(self.samples, self.labels)

    def predict(self, samples: list[list[float]]) -> list[str]:
        return [str(label) for label in self.machine.predict(samples)]


def main() -> None:
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # Rasa prints its progress
    warnings.simplefilter("ignore")
    peer, clock = globals()[sys.argv[1]](), getattr(time, sys.argv[2])
    for line in sys.stdin:
        method, *arguments = json.loads(line)
        start = clock()
        result = getattr(peer, method)(*arguments)
        print(json.dumps([result, clock() - start]), file=replies, flush=True)


if __name__ == "__main__":
    main()
