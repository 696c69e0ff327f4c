"""The default models' names, apart from the runtime so that reading the settings imports nothing heavy."""

DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
DEFAULT_RERANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
DEFAULT_GENERATIVE = "google/flan-t5-small"
GENERATIVE_PROMPT = "Passage: {text} Question: {question} Does the passage answer the question? Answer yes or no."
GENERATIVE_ANSWERS = "yes,no"
