"""Every Indonesian sentence that students read. An admin can replace any of them; `$name` marks a blank."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from datetime import date
from string import Template
from typing import Self

PREFERENCE_PREFIX = "text."

MONTHS = (
    "Januari", "Februari", "Maret", "April", "Mei", "Juni",
    "Juli", "Agustus", "September", "Oktober", "November", "Desember",
)  # fmt: skip


@dataclass(frozen=True)
class Texts:
    greeting: str = "Halo! Silakan tulis pertanyaan Anda."
    thanks: str = "Sama-sama! Kalau ada pertanyaan lain, silakan tulis."
    farewell: str = "Sampai jumpa! Semoga urusan Anda lancar."
    agreement: str = "Baik. Kalau ada pertanyaan lain, silakan tulis."
    no_words: str = "Silakan tulis pertanyaan Anda dengan kata-kata."
    too_long: str = "Pesan Anda terlalu panjang. Tolong tulis pertanyaannya saja, paling banyak $limit karakter."
    choices: str = "Apakah maksud Anda salah satu dari ini?"
    which: str = "Yang mana yang Anda maksud?"
    unknown: str = "Maaf, saya tidak tahu jawabannya. Silakan tanyakan kepada petugas."
    out_of_date: str = "Maaf, saya belum punya informasi yang berlaku untuk itu. Silakan tanyakan kepada petugas."
    excerpt: str = "Kutipan dari artikel"
    page: str = "hlm. $page"
    source: str = "Sumber: $source"
    not_medical_advice: str = "Ini informasi umum, bukan nasihat medis. Untuk keluhan Anda, hubungi tenaga kesehatan."
    urgent: str = (
        "Jika Anda atau orang lain sedang dalam bahaya, jangan menunggu: telepon **119** atau **112** sekarang, "
        "atau pergi ke IGD terdekat.\n"
        "Jika Anda terpikir untuk menyakiti diri, Anda tidak sendirian. Telepon **119 ekstensi 8**, "
        "dan minta orang yang Anda percaya untuk menemani Anda."
    )

    chat_welcome: str = "Halo! Saya asisten otomatis $campus. Percakapan ini dicatat untuk memperbaiki layanan."
    chat_placeholder: str = "Tulis pertanyaan Anda"
    chat_send: str = "Kirim"
    failure: str = "Maaf, sedang ada gangguan. Silakan coba lagi sebentar lagi."

    @classmethod
    def from_preferences(cls, preferences: Mapping[str, str]) -> Self:
        edited = {field.name: preferences.get(PREFERENCE_PREFIX + field.name) for field in fields(cls)}
        return cls(**{name: text for name, text in edited.items() if text})


def fill(text: str, **blanks: object) -> str:
    """A mistyped blank stays as it is, so that no edit can stop a reply."""
    return Template(text).safe_substitute(blanks)


def written_date(day: date) -> str:
    return f"{day.day} {MONTHS[day.month - 1]} {day.year}"
