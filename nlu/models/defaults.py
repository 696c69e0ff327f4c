"""The default models' names and revisions. The settings import them, so this module imports nothing."""

DEFAULT_ENCODER = "ibm-granite/granite-embedding-107m-multilingual"
DEFAULT_RERANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
DEFAULT_GENERATIVE = "google/flan-t5-small"
GENERATIVE_PROMPT = "Passage: {text} Question: {question} Does the passage answer the question? Answer yes or no."
GENERATIVE_ANSWERS = "yes,no"

# The commits that Loket was fitted and measured with. A publisher's later upload must not change Loket's answers.
REVISIONS = {
    DEFAULT_ENCODER: "d6cffd338414d6a1c1f5decfad5fec62eebc90d5",
    DEFAULT_RERANKER: "1427fd652930e4ba29e8149678df786c240d8825",
    DEFAULT_GENERATIVE: "0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab",
}
# Recognises those commits in a folder, on a machine with no way to the hub: see `nlu.models.provenance.weights_digest`.
WEIGHT_DIGESTS = {"8dbb4ea03f29f53b": DEFAULT_ENCODER, "6473477cb9c4537f": DEFAULT_RERANKER}
