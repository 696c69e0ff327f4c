"""Finds the sections of articles that answer a question: BM25, dense search, fusion, reranking and quoting."""
