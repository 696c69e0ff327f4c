"""A model-written sample: an invented university with its academic regulation, and general articles on COVID-19."""

from pathlib import Path

ENTRIES_FILE = Path(__file__).with_name("entries.csv")
ARTICLES_FILE = Path(__file__).with_name("articles.jsonl")
REGULATION_FILE = Path(__file__).with_name("peraturan-akademik.md")
CAMPUS = "Universitas Contoh Nusantara (data contoh)"
SYNONYM_GROUPS = (("UKT", "SPP", "uang kuliah", "uang kuliah tunggal"),)
