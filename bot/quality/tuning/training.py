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
from bot.quality.tuning.examiner import Examiner
from bot.quality.tuning.examples import article_examples, entry_examples
from bot.quality.tuning.exams import Exam, KnownQuestion, Source
from bot.quality.tuning.marks import Comparison
from bot.quality.tuning.questions import TooLittle, choose_exam, require_enough
from bot.quality.tuning.results import Leaderboard, TriedRecipe, save_table
from bot.quality.tuning.search import Progress
from knowledge_base.content.snapshot import take_snapshot
from knowledge_base.storage.database import Database
from nlu.models.fine_tuning import Example, fine_tune

# Of the budget. The rest is left for the test, which always runs to its end.
TRAINING_SHARE = 0.8


@dataclass(frozen=True)
class Trainer:
    runtime: Runtime
    base_model: str
    progress: Progress = lambda _: None

    def tune(
        self, database: Database, part: Part, given: Sequence[KnownQuestion] = (), *, seconds: float, author: str
    ) -> Comparison:
        """What is adopted is the very model that was tested, and not one trained again on everything."""
        end = time.monotonic() + TRAINING_SHARE * seconds
        current, exam = recipe_to_beat(database, self.runtime, part), choose_exam(database, part, given)
        lessons, test = _divided(exam)
        require_enough(sum(bool(question.right) for question in test.questions), exam.source)
        # Refuses now, and not after the training, a model that ONNX Runtime cannot serve.
        replace(self.runtime.models.backend, kind="onnx").encoder(self.base_model).encode_query("halo")
        challenger = replace(current, encoder=f"{time.strftime('%Y%m%d')}-{uuid.uuid4().hex[:8]}")
        folder = tuned_encoders.tuned_folder(self.runtime.embeddings.folder, challenger.encoder)
        examples = self._examples(database, test, lessons)
        self.progress(f"Training on {len(examples)} questions")
        with ExitStack() as unless_adopted:
            unless_adopted.callback(shutil.rmtree, folder, ignore_errors=True)
            if not fine_tune(self.base_model, examples, folder, seconds=end - time.monotonic(), progress=self.progress):
                raise TooLittle("Too little time: none was left for training. Raise --minutes.")
            self.progress(f"Trying both encoders on {len(test.questions)} {exam.source} that training did not see")
            examiner = Examiner.on(self.runtime)
            verdict = examiner.verdict(test, current, challenger)
            if verdict.objection:
                return verdict
            self.progress("Scoring the new encoder, for the monitor to compare with")
            table = Leaderboard.of_one(exam, given, TriedRecipe(challenger, examiner.figures(exam, challenger)))
            usual = signature_of(self.runtime.models.encoder)
            tuned_encoders.store(database, folder)
            adopt(database, challenger, instead_of=current, tuned_with=usual, author=author)
            unless_adopted.pop_all()
        with database.write() as transaction:
            save_table(transaction, table)  # the old rows were another encoder's
        return verdict

    def _examples(self, database: Database, test: Exam, lessons: Sequence[KnownQuestion]) -> list[Example]:
        """From the test's own base, which lacks what is held out. An exam on articles holds out no phrasing."""
        base, backend = Recipes().within(test.sittings[0].snapshot), self.runtime.models.backend
        if test.part is Part.ENTRIES:
            return list(entry_examples(Builder(self.runtime).cascade(base), lessons, backend))
        cascade = Builder(self.runtime).cascade(replace(base, entries=take_snapshot(database).entries))
        return [*entry_examples(cascade, (), backend), *article_examples(cascade, lessons, backend)]


def _divided(exam: Exam) -> tuple[list[KnownQuestion], Exam]:
    """The questions to learn from, and the test. Other folds' questions are in a fold's base, so one fold is used."""
    if exam.source is Source.PHRASINGS:
        return [], replace(exam, sittings=exam.sittings[:1])
    return exam.half(held_out=False).questions, exam.half(held_out=True)
