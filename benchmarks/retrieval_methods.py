"""Prints the table of methods in benchmarks/README.md.

    python -m benchmarks.retrieval_methods DATA [--sample N]

DATA holds articles/tydi-id and articles/covid-id in the BEIR layout. The generative reranker needs the torch extra,
and is slow, so it and the two methods to compare it with also get rows for a seeded sample of N queries.
"""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path

from platformdirs import user_cache_path

from bot.quality.evaluation.rankings import measure
from knowledge_base.formats.beir import read_corpus, read_judged
from nlu.models.defaults import DEFAULT_GENERATIVE, GENERATIVE_ANSWERS, GENERATIVE_PROMPT
from nlu.models.embedding_cache import EmbeddingCache
from nlu.models.generative import GenerativeReranker
from nlu.models.loading import Models, load_models
from nlu.text.analyser import Analyser
from retrieval.recipe import ArticleRecipe, Expansion, Method
from retrieval.search import ArticleIndex
from retrieval.structure.sections import Document

SUITES = ("tydi-id", "covid-id")


def cells(suite: Path, models: Models, sample: int) -> Iterator[tuple[str, str]]:
    """Yields each method's name, and its figures on one suite as cells of a Markdown table."""
    documents = [Document(article.id, article.title, article.text) for article in read_corpus(suite)]
    embeddings = EmbeddingCache(models.encoder, user_cache_path("loket") / "fit-retrieval")
    generative = GenerativeReranker(DEFAULT_GENERATIVE, prompt=GENERATIVE_PROMPT, answers=GENERATIVE_ANSWERS.split(","))
    index = ArticleIndex.build(documents, analyser=Analyser(), embeddings=embeddings, reranker=models.reranker)
    index = index.with_generative(generative)
    queries = [query for query in read_judged(suite) if query.relevant]
    few = random.Random(0).sample(queries, min(sample, len(queries)))
    runs = [(f"`{method}`", index, method, queries) for method in Method if method is not Method.GENERATIVE]
    for expansion in (Expansion.SYNONYMS, Expansion.FEEDBACK):
        expanded = index.using(ArticleRecipe(expansion=expansion))
        runs.append((f"`bm25 --expand {expansion}`", expanded, Method.BM25, queries))
    if few:
        runs += [(f"`{one}`, sample", index, one, few) for one in (Method.HYBRID, Method.RERANK, Method.GENERATIVE)]
    for name, searched, method, asked in runs:
        quality = measure(searched, method, asked).quality
        yield name, f"{quality.ndcg10:.3f} | {quality.mrr:.3f} | {quality.recall:.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sample", type=int, default=40, help="0 leaves the generative reranker out")
    options = parser.parse_args()
    models = load_models(cache_dir=user_cache_path("loket"))
    columns = [dict(cells(options.data / "articles" / suite, models, options.sample)) for suite in SUITES]
    print("| method |" + "".join(f" `{suite}`: nDCG@10 | MRR | recall |" for suite in SUITES))
    print("| --- " * (1 + 3 * len(SUITES)) + "|")
    for name in columns[0]:
        print(f"| {name} | {' | '.join(column[name] for column in columns)} |")


if __name__ == "__main__":
    main()
