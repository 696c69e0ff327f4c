"""Measures which answers are listed once their dates pass: `python -m benchmarks.passed_dates`.

`passed_dates.csv` names the answers that should be. They are model-labelled: each gives a day, or a year in which
something ends, and does not say that it recurs. Every third base of the judge's was read while writing the rules, and
is left out.
"""

from datetime import date
from pathlib import Path

from benchmarks.suites import csv_rows
from knowledge_base.content.passed_dates import last_passed
from knowledge_base.formats.mentioned_dates import mentioned_dates

HERE = Path(__file__).parent
WRITTEN = date(2027, 1, 1)


def is_ever_listed(answer: str) -> bool:
    days = {one: one.last_day(WRITTEN) for one in mentioned_dates(answer)}
    return any(last_passed(days, date(year, 1, 1)) for year in range(WRITTEN.year, WRITTEN.year + 20))


def main() -> None:
    judges = sorted(HERE.glob("judge_campuses/*/"))
    folders = [*sorted(HERE.glob("campuses/*/")), *(one for one in judges if one not in judges[::3])]
    answers = {
        (folder.relative_to(HERE).as_posix(), row["id"]): row["jawaban"]
        for folder in folders
        for row in csv_rows(folder / "base.csv")
        if row["jawaban"]
    }
    dated = {(row["campus"], row["id"]) for row in csv_rows(HERE / "passed_dates.csv")}
    listed = {key for key, answer in answers.items() if is_ever_listed(answer)}
    print(f"{len(answers):,} answers in {len(folders)} bases")
    print(f"Listed: {len(listed & dated)} of the {len(dated)} that go out of date, and {len(listed - dated)} others")
    for key in sorted(listed ^ dated):
        print("Missed:" if key in dated else "Wrongly listed:", answers[key])


if __name__ == "__main__":
    main()
