"""Suggests a title for a new entry, in standard Indonesian: "byr ukt dmn sih kak" gives "Tempat bayar UKT".

It never guesses at a word. A spelling corrector would turn the names that it does not know into other words, such as
the system "Sister" into "sistem". So a wording with an unknown word gives no title, and the editor writes one.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cache

from bot.answering.labels.terms import Terms, is_telling, weight_of
from bot.answering.labels.tidying import FIT_TO_PRINT, WORD, spellings_in, tidied
from bot.tickets.wordings import MAX_WORDING, bare_wording
from knowledge_base.markup import unmarked
from knowledge_base.records import MAX_TITLE_LENGTH
from nlu.dialogue.subjects import names_a_subject
from nlu.text import word_lists
from nlu.text.chat_spellings import meant_as_typed, standard_words
from nlu.text.concepts import thesaurus
from nlu.text.stemming import is_indonesian, root_words, stem
from nlu.text.stop_words import ENGLISH_STOP_WORDS, INTERROGATIVES, STOP_WORDS

_WORDINGS_READ, _ANSWER_READ = 8, 4000
_COMFORTABLE = 40  # characters
_SENTENCE_END = re.compile(r"(?<=\w{3}[.?!;])\s+")
_OPENING = re.compile(
    r"(?i)^(?:(?:(?:saya|kami) )?(?:mau|ingin) |(?:minta|tolong|mohon|kalau|untuk|info|informasi|tanya) )+"
)
_CLOSING = re.compile(r"(?i)(?: (?:saya|sudah|di sini|dilaksanakan|diadakan|dilakukan))+$")
_ASKING = "apa(?: saja)?|berapa|bagaimana|kapan|di mana"
_ASPECT = "biaya|harga|tarif|cara|prosedur|alur|syarat|persyaratan|jadwal|batas|lokasi|tempat|alamat"
_ACTIONS = "ajukan|ambil|bayar|buat|cari|cek|cetak|daftar|ganti|isi|lihat|login|pakai|pinjam|reset|unduh|unggah|urus"
_NYA = re.compile(r"(?i)\b(\w{3,})nya?\b")
# Speech names the topic first: "wisuda biayanya berapa" is "biaya wisuda berapa".
_TOPIC_FIRST = re.compile(
    rf"(?i)^((?:\S+ ){{0,2}}[^\s,]+),? (\w{{3,}}nya(?= )|(?:{_ASPECT})nya)( (?:{_ASKING}))?(?=\W*$)"
)

# Each rewrites a plain question as the heading of its answer. The first that fits is used.
_HEADINGS = [
    (re.compile(pattern, re.IGNORECASE), heading)
    for pattern, heading in (
        (rf"(?:{_ASKING}) ((?:{_ASPECT}) .+)|((?:{_ASPECT}) .+?) (?:jam |tanggal |hari )?(?:{_ASKING})", r"\1\2"),
        (rf"(.+?) (?:apa(?: saja)?|berapa|bagaimana) ({_ASPECT})", r"\2 \1"),
        (rf"bagaimana (me\w+ .+)|((?:{_ACTIONS}) .+) bagaimana", r"cara \1\2"),
        (r"apa itu (.+)|(.+) itu apa", r"pengertian \1\2"),
        (r"kapan (.+)|(.+?) (?:mulai )?(?:kapan|tanggal berapa)", r"jadwal \1\2"),
        (rf"(.+) ({_ACTIONS}) di mana", r"tempat \2 \1"),
        (rf"((?:{_ACTIONS}) .+) di mana", r"tempat \1"),
        (r"di mana (.+)|(.+?) di mana", r"lokasi \1\2"),
    )
]
# With one of these left in it, a heading would not be a phrase: "Jadwal nilai belum keluar".
_OF_A_SENTENCE = INTERROGATIVES | set(
    "ada belum bisa boleh bukan harus hilang kalau kami keluar masih mau sampai saya sudah tidak yang".split()
)
_VERB_PREFIXES, _BARE_VERBS = ("di", "ber"), frozenset({"buka", "cair", "mulai", "terbit", "turun", "tutup"})
# Speech asks for a yes or no at the end, and writing at the start: "ada farmasi tidak" is "Apakah ada farmasi?".
_YES_OR_NO = re.compile(r"(?i)(?:apakah )?(?:(.+?) (bisa|boleh|ada)(?: tidak| kan| kah)?|(.+?) (?:tidak|kan|kah))")
_WHEN_LAST = re.compile(r"(?i)(.+?) ((?:mulai |sampai |sejak )?kapan)")
_MAY_ASK = frozenset({"ada", "bisa", "boleh", "harus", "masih", "perlu", "wajib"})
_OF_A_STORY = frozenset({"saya", "kami", "kamu", "anda"})


def suggest_title(wordings: Sequence[str], answer: str = "") -> str:
    """Makes a title of the wording that reads best and is most like the rest. The answer lends its spellings.

    Gives an empty title where no wording names a subject in few enough words, all of them standard.
    """
    spellings = spellings_in(unmarked(answer[:_ANSWER_READ]))
    texts = [bare_wording(text[:MAX_WORDING]) for text in wordings[:_WORDINGS_READ]]
    everything = [Terms.of(text) for text in texts]
    sentences = (sentence for text in texts for sentence in _SENTENCE_END.split(text))
    titles = (_as_title(sentence, spellings) for sentence in sentences if names_a_subject(sentence))
    proper = (title for title in titles if _is_proper(title, spellings))
    return max(proper, key=lambda title: _merit(title, everything), default="")


def _as_title(wording: str, spellings: Mapping[str, str]) -> str:
    text = _OPENING.sub("", tidied(wording, spellings))
    first = text.partition(" ")[0]
    text = text[0].lower() + text[1:] if first.istitle() and first.isalpha() else text
    text = _NYA.sub(_without_suffix, _TOPIC_FIRST.sub(r"\2 \1\3", re.sub(r" nya\b", "nya", text)))
    text = _CLOSING.sub("", text.rstrip("?!.,; "))
    for pattern, template in _HEADINGS:
        if (found := pattern.fullmatch(text)) and _is_phrase(heading := found.expand(template)):
            return tidied(heading, spellings)
    if found := _YES_OR_NO.fullmatch(text):
        text = " ".join(filter(None, ["apakah", found[2], found[1], found[3]]))
    elif found := _WHEN_LAST.fullmatch(text):
        text = found.expand(r"\2 \1")
    words = set(text.lower().split())
    asks_without_a_mark = words & _MAY_ASK and "tidak" not in words and not wording.endswith(".")
    is_question = "?" in wording or words & INTERROGATIVES or asks_without_a_mark
    return tidied(text, spellings).rstrip("?") + "?" * bool(is_question)


def _without_suffix(found: re.Match[str]) -> str:
    """Takes the "nya" off "biayanya", but not off "bertanya" or "sebelumnya", where it is part of the word."""
    word = found[0].lower()
    is_part = stem(word).endswith("nya") or (word.startswith("se") and word[2:-3] in root_words())
    return found[0] if is_part or not is_indonesian(standard_words(found[1].lower())[0]) else found[1]


def _is_phrase(heading: str) -> bool:
    words = heading.lower().split()
    last = words[-1]
    ends_in_verb = last in _BARE_VERBS or (last.startswith(_VERB_PREFIXES) and stem(last) != last)
    return _OF_A_SENTENCE.isdisjoint(words) and not ends_in_verb


def _is_proper(title: str, spellings: Mapping[str, str]) -> bool:
    """Whether a title fits its field, is not a student's own story, and holds only standard words."""
    is_story = not title.endswith("?") and not _OF_A_STORY.isdisjoint(title.lower().split())
    as_typed = meant_as_typed(title)
    words = (found[0] for found in WORD.finditer(title) if found.start() not in as_typed)
    return 0 < len(title) <= MAX_TITLE_LENGTH and not is_story and all(_is_standard(one, spellings) for one in words)


def _is_standard(word: str, spellings: Mapping[str, str]) -> bool:
    """Whether a word is in the dictionary, the thesaurus or the answer, or else is an acronym or a number."""
    lower = word.lower()
    if word[1:] != lower[1:] or word.isupper() or word[0].isdigit() or lower in spellings:
        return True
    is_spoken = lower.startswith("ng") or (lower.endswith(("in", "ku")) and lower not in root_words())
    return lower in _campus_words() or (is_indonesian(lower) and not is_spoken)


@cache
def _campus_words() -> frozenset[str]:
    """Lists the words that a dictionary lacks: the thesaurus's, abbreviations, and the letters of grades."""
    abbreviations = (word for short, _ in word_lists.pairs("abbreviations") for word in short)
    return frozenset([*thesaurus().words, *abbreviations, *FIT_TO_PRINT, *STOP_WORDS, *"abcde"])


def _merit(title: str, wordings: Sequence[Terms]) -> float:
    """Adds up how much of the wordings a title holds, and takes off for English, pronouns, questions and length."""
    terms = Terms.of(title)
    asked = [term for one in wordings for term in one.all if is_telling(term)]
    held = sum(weight_of(term) * terms.holds(term) for term in asked) / (sum(map(weight_of, asked)) or 1)
    odd = sum(map(_is_out_of_place, WORD.findall(title.lower())))
    return 2 * held - 0.5 * odd - 0.3 * title.endswith("?") - max(len(title) - _COMFORTABLE, 0) / MAX_TITLE_LENGTH


def _is_out_of_place(word: str) -> bool:
    return word in _OF_A_STORY or word in ENGLISH_STOP_WORDS or (word,) in thesaurus().translations
