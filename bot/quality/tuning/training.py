"""`loket tune --encoder`: fine-tunes the bi-encoder, and adopts it by the rule that any recipe must meet."""

import shutil
import time
import uuid
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace

from bot.answering import tuned_encoders
from bot.answering.building import Builder
from bot.answering.recipes import Part, Recipes
from bot.answering.resources import Runtime
from bot.answering.signatures import signature_of
from bot.quality.tuning.adoption import adopt, recipe_to_beat
from bot.quality.tuning.evaluator import Evaluator
from bot.quality.tuning.examples import article_examples, entry_examples
from bot.quality.tuning.leaderboards import Leaderboard, TriedRecipe, save_leaderboard
from bot.quality.tuning.question_sets import KnownQuestion, QuestionSet, QuestionSource
from bot.quality.tuning.question_sources import TooLittle, choose_questions, require_enough
from bot.quality.tuning.scoring import HeldOutComparison
from bot.quality.tuning.search import Progress
from knowledge_base.content.snapshot import take_snapshot
from knowledge_base.storage.database import Database
from nlu.models.fine_tuning import TrainingExample, fine_tune

# Of the budget. The rest is left for the test, which always runs to its end.
TRAINING_SHARE = 0.8


@dataclass(frozen=True)
class Trainer:
    """Fine-tunes `base_model` for one part."""

    runtime: Runtime
    base_model: str
    progress: Progress = lambda _: None

    def tune(
        self, database: Database, part: Part, given: Sequence[KnownQuestion] = (), *, seconds: float, author: str
    ) -> HeldOutComparison:
        """Trains and tests an encoder. If it passes, that very model is adopted, and is not trained again."""
        end = time.monotonic() + TRAINING_SHARE * seconds
        current, question_set = recipe_to_beat(database, self.runtime, part), choose_questions(database, part, given)
        training, test = _divided(question_set)
        require_enough(sum(bool(question.right) for question in test.questions), question_set.source)
        # Refuses now, and not after the training, a model that ONNX Runtime cannot serve.
        replace(self.runtime.models.backend, kind="onnx").encoder(self.base_model).encode_query("halo")
        challenger = replace(current, encoder=f"{time.strftime('%Y%m%d')}-{uuid.uuid4().hex[:8]}")
        folder = tuned_encoders.tuned_folder(self.runtime.embeddings.folder, challenger.encoder)
        examples = self._examples(database, test, training)
        self.progress(f"Training on {len(examples)} questions")
        with ExitStack() as unless_adopted:
            unless_adopted.callback(shutil.rmtree, folder, ignore_errors=True)
            if not fine_tune(self.base_model, examples, folder, seconds=end - time.monotonic(), progress=self.progress):
                raise TooLittle("Too little time: none was left for training. Raise --minutes.")
            self.progress(
                f"Trying both encoders on {len(test.questions)} {question_set.source} that training did not see"
            )
            evaluator = Evaluator.on(self.runtime)
            comparison = evaluator.compare(test, current, challenger)
            if comparison.objection:
                return comparison
            self.progress("Scoring the new encoder, for the monitor to compare with")
            leaderboard = Leaderboard.of_one(
                question_set, given, TriedRecipe(challenger, evaluator.figures(question_set, challenger))
            )
            usual = signature_of(self.runtime.models.encoder)
            tuned_encoders.store(database, folder)
            adopt(database, challenger, instead_of=current, tuned_with=usual, author=author)
            unless_adopted.pop_all()
        with database.write() as transaction:
            save_leaderboard(transaction, leaderboard)  # the old rows were another encoder's
        return comparison

    def _examples(
        self, database: Database, test: QuestionSet, training: Sequence[KnownQuestion]
    ) -> list[TrainingExample]:
        """Makes training examples from the test's own base, which lacks the phrasings that are held out."""
        base, backend = Recipes().within(test.folds[0].snapshot), self.runtime.models.backend
        if test.part is Part.ENTRIES:
            return list(entry_examples(Builder(self.runtime).cascade(base), training, backend))
        cascade = Builder(self.runtime).cascade(replace(base, entries=take_snapshot(database).entries))
        return [*entry_examples(cascade, (), backend), *article_examples(cascade, training, backend)]


def _divided(question_set: QuestionSet) -> tuple[list[KnownQuestion], QuestionSet]:
    """Splits into training and test. Cross-validation uses one fold, whose base holds the others' questions."""
    if question_set.source is QuestionSource.PHRASINGS:
        return [], replace(question_set, folds=question_set.folds[:1])
    return question_set.half(held_out=False).questions, question_set.half(held_out=True)
