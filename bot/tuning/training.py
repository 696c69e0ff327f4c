"""`loket tune --encoder`: fine-tunes the bi-encoder, and adopts it by the rule that any recipe must meet."""

import shutil
import time
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.building import Builder
from bot.resources import Runtime
from bot.tuning.adoption import adopt, live_recipes
from bot.tuning.encoders import tuned_folder
from bot.tuning.examiner import Examiner
from bot.tuning.examples import article_examples, entry_examples
from bot.tuning.exams import Exam, Question, Source
from bot.tuning.marks import Verdict
from bot.tuning.recipes import Part, Recipes
from bot.tuning.results import forget_table
from bot.tuning.search import Progress, choose_exam, require_enough
from knowledge_base.database import Database
from knowledge_base.snapshot import Snapshot, take_snapshot
from nlu.models.fine_tuning import fine_tune


@dataclass(frozen=True)
class Trainer:
    runtime: Runtime
    base_model: str
    progress: Progress = lambda _: None

    def tune(
        self, database: Database, part: Part, given: Sequence[Question] = (), *, seconds: float, author: str
    ) -> Verdict:
        """Trains on what the test leaves and, if that passes, again on everything. Each has half of `seconds`."""
        exam = choose_exam(database, part, given)
        lessons, test = _divided(exam)
        require_enough(sum(bool(question.right) for question in test.questions), exam.source)
        # Refuses now, and not after the training, a model that ONNX Runtime cannot serve.
        replace(self.runtime.models.backend, kind="onnx").encoder(self.base_model).encode_query("halo")
        with database.read() as transaction:
            current = live_recipes(transaction).of(part)
        whole = take_snapshot(database)
        base = test.sittings[0].snapshot
        base = replace(base, entries=whole.entries) if part is Part.ARTICLES else base
        trial, final = (f"{time.strftime('%Y%m%d')}-{uuid.uuid4().hex[:8]}" for _ in range(2))
        unwanted = [trial, final]
        try:
            self._train(trial, part, base, lessons, seconds / 2)
            self.progress(f"Trying both encoders on {len(test.questions)} {exam.source} that training did not see")
            verdict = Examiner.on(self.runtime).verdict(test, current, replace(current, encoder=trial))
            if not verdict.objection:
                self._train(final, part, whole, lessons and (given or exam.questions), seconds / 2)
                challenger = replace(current, encoder=final)
                self.progress("Building the new encoder's graph and embeddings")
                Builder(self.runtime).cascade(Recipes().having(challenger).within(whole))
                adopt(database, challenger, instead_of=current, author=author)
                unwanted.remove(final)
                with database.write() as transaction:
                    forget_table(transaction, part)  # its scores were another encoder's
        finally:
            for name in unwanted:
                shutil.rmtree(tuned_folder(self.runtime, name), ignore_errors=True)
        return verdict

    def _train(self, name: str, part: Part, snapshot: Snapshot, questions: Sequence[Question], seconds: float) -> None:
        is_entries, backend = part is Part.ENTRIES, self.runtime.models.backend
        cascade = Builder(self.runtime).cascade(
            Recipes().within(replace(snapshot, articles=()) if is_entries else snapshot)
        )
        examples = [
            *entry_examples(cascade, questions if is_entries else (), backend),
            *article_examples(cascade, questions, backend),
        ]
        self.progress(f"Training on {len(examples)} questions")
        folder = tuned_folder(self.runtime, name)
        fine_tune(self.base_model, examples, folder, seconds=seconds, progress=self.progress)


def _divided(exam: Exam) -> tuple[list[Question], Exam]:
    """The questions to learn from, and the test. Other folds' questions are in a fold's base, so one fold is used."""
    if exam.source is Source.PHRASINGS:
        return [], replace(exam, sittings=exam.sittings[:1])
    return exam.half(held_out=False).questions, exam.half(held_out=True)
