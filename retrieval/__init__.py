"""From a question to passages: chunking, BM25, dense search, fusion and reranking."""
