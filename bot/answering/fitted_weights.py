"""Tells the operator when the models in use are not those that Loket's weights were fitted with."""

from bot.settings import Settings
from nlu.care import classifier
from nlu.dialogue import interpreter
from nlu.matching import confidence
from nlu.models.provenance import FittedWith, identity
from retrieval import weights


def fitted_weights() -> dict[str, FittedWith]:
    """Lists the package's fitted weights by what they decide, each with its models."""
    return {
        "the confidence in entries": confidence.fitted().models,
        "the confidence in articles": weights.FITTED_WITH,
        "reading a conversation": interpreter.fitted().models,
        "noticing danger and violence": classifier.fitted().models,
    }


def other_models(settings: Settings) -> list[str]:
    """Gives a notice for each model in use that differs from the one that some weights were fitted with."""
    notices = []
    for role, name in (("encoder", settings.encoder), ("reranker", settings.reranker)):
        in_use = identity(name)
        unfit = {what: models[role] for what, models in fitted_weights().items() if models.get(role, in_use) != in_use}
        if unfit:
            notices.append(
                f"The {role} in use is {in_use}, but the weights for {' and '.join(unfit)} were fitted with "
                f"{' and '.join(dict.fromkeys(unfit.values()))}. Wrong answers may be sent as sure ones: unset "
                f"LOKET_{role.upper()}, or refit the weights as benchmarks/README.md describes."
            )
    return notices
