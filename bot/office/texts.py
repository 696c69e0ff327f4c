"""Every Indonesian sentence that students read. An admin can replace any of them; `$name` marks a blank."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from datetime import date
from string import Template
from typing import Self

from knowledge_base.formats.dates import month_name

PREFERENCE_PREFIX = "text."
TICKET = "Tiket"  # fixed, because a reply finds its ticket by this word

DAYS = ("Senin", "Selasa", "Rabu", "Kamis", "Jumat", "Sabtu", "Minggu")
MONTHS = tuple(map(month_name, range(1, 13)))


@dataclass(frozen=True)
class Texts:
    """The bot's fixed texts, with any that an admin has reworded."""

    greeting: str = "Halo! Silakan tulis pertanyaan Anda."
    thanks: str = "Sama-sama! Kalau ada pertanyaan lain, silakan tulis."
    farewell: str = "Sampai jumpa! Semoga urusan Anda lancar."
    agreement: str = "Baik. Kalau ada pertanyaan lain, silakan tulis."
    no_words: str = "Silakan tulis pertanyaan Anda dengan kata-kata."
    too_long: str = "Pesan Anda terlalu panjang. Tolong tulis pertanyaannya saja, paling banyak $limit karakter."
    choices: str = "Apakah maksud Anda salah satu dari ini?"
    which: str = "Yang mana yang Anda maksud?"
    label_also: str = "(juga $names)"
    go_on: str = "Baik, silakan lanjutkan. Apa yang ingin Anda tanyakan?"
    next_best: str = "Maaf, jawaban tadi belum tepat. Mungkin salah satu dari ini?"
    button_whole_answer: str = "Baca jawaban lengkap"
    unknown: str = "Maaf, saya tidak tahu jawabannya. Silakan tanyakan kepada petugas."
    out_of_date: str = "Maaf, saya belum punya informasi yang berlaku untuk itu. Silakan tanyakan kepada petugas."
    announcement: str = "**Pengumuman** (ditulis $written)"
    announcement_above: str = "Lihat pengumuman di atas."
    usual_answer: str = "Jawaban yang biasa, sejauh tidak diubah oleh pengumuman di atas:"
    excerpt: str = "Kutipan dari"
    sections: str = "Mungkin jawabannya ada di salah satu bagian ini:"
    which_scope: str = "Aturannya berbeda-beda. Yang mana yang Anda maksud?"
    list_cut: str = "Ini hanya sebagian dari daftarnya."
    button_whole_section: str = "Baca bagian lengkap"
    page: str = "hlm. $page"
    source: str = "Sumber: $source"
    not_medical_advice: str = "Ini informasi umum, bukan nasihat medis. Untuk keluhan Anda, hubungi tenaga kesehatan."
    urgent: str = (
        "Jika Anda atau orang lain sedang dalam bahaya, jangan menunggu: telepon **119** atau **112** sekarang, "
        "atau pergi ke IGD terdekat.\n"
        "Jika Anda terpikir untuk menyakiti diri, Anda tidak sendirian. Telepon **119 ekstensi 8** atau buka "
        "**Healing119.id**, dan minta orang yang Anda percaya untuk menemani Anda."
    )
    referral: str = (
        "Terima kasih sudah menyampaikannya. Kekerasan, pelecehan, dan perundungan bukan salah korbannya, "
        "dan ada yang siap membantu:\n"
        "• **Satgas PPKPT** kampus menerima laporan dan mendampingi korban: $satgas\n"
        "• **SAPA 129**, untuk perempuan dan anak: telepon 129 atau WhatsApp 08111-129-129\n"
        "• Konseling gratis: **Healing119.id** atau telepon 119 ekstensi 8\n"
        "Jika saat ini tidak aman, telepon **112**."
    )
    referral_again: str = "Anda tidak harus menghadapinya sendiri. **Satgas PPKPT** dapat mendampingi Anda: $satgas"
    satgas_unknown: str = "kontaknya dapat dicari di situs kampus"
    not_forwarded: str = (
        "Pesan Anda tidak saya teruskan kepada siapa pun. Tombol di bawah mengirimkannya hanya jika Anda mau. "
        "Semua petugas kantor yang menerimanya dapat membacanya."
    )
    button_forward: str = "Kirim ke petugas"
    staff_offer: str = "Saya asisten otomatis. Pertanyaan Anda bisa diteruskan kepada petugas."
    records: str = "Saya tidak dapat melihat data pribadi seperti nilai, tagihan, atau status pengajuan. Cek di $place."
    records_place_unknown: str = "portal akademik kampus, atau tanyakan kepada petugas"

    chat_welcome: str = "Halo! Saya asisten otomatis $campus. Percakapan ini dicatat untuk memperbaiki layanan."
    chat_placeholder: str = "Tulis pertanyaan Anda"
    chat_send: str = "Kirim"
    chat_attachment: str = "Buka lampiran"
    chat_staff: str = "Untuk bertanya kepada petugas, buka tautan ini, lalu tulis pertanyaan Anda di sana."
    chat_staff_link: str = "Tanya petugas di Telegram"
    chat_closed: str = "Obrolan web sedang tidak tersedia. Silakan hubungi kantor secara langsung."
    chat_role: str = "Asisten otomatis"
    chat_common: str = "Yang sering ditanyakan:"
    chat_you: str = "Anda"
    chat_waiting: str = "Sedang mencari jawaban"
    chat_unsent: str = "Belum ada jawaban. Periksa sambungan internet Anda, lalu coba lagi."
    chat_retry: str = "Coba lagi"
    chat_reply: str = "Balas"
    chat_to_staff: str = "Pesan ini untuk petugas"
    chat_cancel: str = "Batal"
    chat_come_back: str = (
        "Halaman ini boleh ditutup. Buka lagi dengan peramban yang sama untuk membaca balasannya. "
        "Di komputer bersama, pemakai berikutnya juga bisa membacanya sampai Anda menghapus riwayat."
    )
    chat_new_reply: str = "Ada balasan petugas"
    chat_file_gone: str = "Berkas ini sedang tidak dapat dibuka. Coba lagi nanti, atau minta petugas mengirim ulang."
    chat_erased: str = "Riwayat Anda sudah dihapus dari perangkat ini dan dari catatan kami."
    chat_half_erased: str = "Riwayat sudah dihapus dari perangkat ini, tetapi belum dari catatan kami."
    chat_needs_script: str = "Aktifkan JavaScript di peramban Anda untuk memakai obrolan ini."
    chat_open: str = "Tanya kami"
    chat_close: str = "Tutup obrolan"
    failure: str = "Maaf, sedang ada gangguan. Silakan coba lagi sebentar lagi."

    help: str = (
        "Halo! Saya asisten otomatis **$campus**. Tulis pertanyaan Anda, misalnya tentang biaya atau jadwal.\n\n"
        "/menu: lihat daftar topik\n"
        "/petugas: titip pertanyaan untuk petugas\n"
        "/hapus: hapus riwayat Anda\n"
        "/bantuan: tampilkan pesan ini"
    )
    privacy: str = (
        "**Yang dicatat:** pertanyaan, jawaban, dan penilaian Anda, tanpa nama Anda. NIK, NIM, nomor telepon, "
        "dan e-mail disamarkan. Teks pesan dihapus setelah $days hari, kecuali pertanyaan yang dijadikan contoh "
        "oleh editor. Jika Anda membuka tiket, petugas melihat nama akun Anda dan pesan Anda apa adanya."
    )
    whatsapp_footer: str = "Dijawab otomatis dan dicatat. Info: ketik /bantuan"
    command_menu: str = "Lihat daftar topik"
    command_staff: str = "Tanya petugas"
    command_erase: str = "Hapus riwayat saya"
    command_help: str = "Cara pakai dan privasi"
    unknown_command: str = "Saya tidak mengenal perintah itu. Tulis saja pertanyaan Anda, atau lihat /bantuan."
    voice: str = "Maaf, saya belum bisa mendengarkan pesan suara. Tolong ketik pertanyaan Anda."
    file: str = "Maaf, saya belum bisa membaca foto atau berkas. Tolong ketik pertanyaan Anda."
    caption_only: str = "Saya hanya membaca teksnya, bukan foto atau berkasnya."
    flood: str = (
        "Maaf, pesan Anda terlalu beruntun, jadi sebagian saya lewati. Mohon tunggu satu menit, lalu tulis lagi."
    )
    paused: str = "Maaf, jawaban otomatis sedang dihentikan sementara."
    confirm_erase: str = "Hapus semua riwayat percakapan dan tiket Anda? Ini tidak bisa dibatalkan."
    erased: str = (
        "Riwayat percakapan dan tiket Anda sudah dihapus dari catatan kami. Yang tidak ikut terhapus: pesan di obrolan "
        "ini dan di grup petugas, cadangan data lama, serta pertanyaan yang sudah dijadikan contoh oleh editor."
    )

    menu: str = "Pilih topik:"
    menu_entries: str = "Pilih pertanyaan:"
    menu_empty: str = "Belum ada daftar pertanyaan. Silakan tulis pertanyaan Anda."
    menu_articles: str = "Silakan tulis pertanyaan Anda. Saya menjawab antara lain dari:"
    menu_other: str = "Lainnya"
    button_menu: str = "Daftar topik"
    button_previous: str = "« Sebelumnya"
    button_next: str = "Berikutnya »"
    button_list: str = "Lihat pilihan"
    button_none: str = "Bukan semuanya"
    button_helpful: str = "👍 Membantu"
    button_unhelpful: str = "👎 Tidak membantu"
    button_staff: str = "Tanya petugas"
    button_any_unit: str = "Tidak tahu"
    button_erase: str = "Ya, hapus riwayat"
    voted: str = "Terima kasih atas penilaian Anda."
    not_helped: str = "Maaf, saya belum bisa membantu. Coba tulis dengan kata lain, atau tanyakan kepada petugas."
    old_button: str = "Tombol ini sudah tidak berlaku. Silakan tulis pertanyaan Anda lagi."
    not_your_button: str = "Tombol ini untuk penanyanya. Silakan tulis pertanyaan Anda sendiri."

    ticket_in_private: str = "Untuk bertanya kepada petugas, kirim /petugas lewat obrolan pribadi dengan saya."
    ticket_opened: str = "Pertanyaan Anda sudah dicatat untuk petugas:"
    ticket_blank: str = "Tiket sudah dibuka. Silakan tulis pertanyaan Anda untuk petugas."
    ticket_added: str = "Pesan Anda sudah ditambahkan ke tiket ini."
    ticket_exists: str = "Tiket Anda masih terbuka."
    ticket_full: str = "Pesan ini tidak ditambahkan, karena tiket Anda sudah penuh. Mohon tunggu balasan petugas."
    ticket_too_many: str = (
        "Maaf, tiket belum bisa dibuka, karena banyak tiket dari jaringan Anda masih menunggu balasan. "
        "Silakan coba lagi nanti, atau hubungi kantor secara langsung."
    )
    ticket_which_unit: str = "Untuk unit mana pertanyaan ini? Silakan pilih:"
    ticket_unit: str = "Tiket ini ditangani oleh $unit."
    ticket_office_closed: str = "Kantor sedang tutup, dan buka lagi $opens."
    ticket_holiday: str = "Ada $holiday pada $days."
    ticket_expected: str = "Perkiraan balasan: sebelum $due, di obrolan ini."
    ticket_late: str = "Maaf, balasan petugas lebih lama dari perkiraan."
    ticket_unseen: str = (
        "Saya belum bisa memastikan kapan petugas membacanya. Jika mendesak, silakan hubungi kantor secara langsung."
    )
    ticket_not_passed_on: str = "Maaf, pesan Anda tersimpan tetapi belum sampai kepada petugas."
    ticket_how: str = "Untuk menambah keterangan, balas pesan ini. Pertanyaan lain tetap saya jawab."
    ticket_answer: str = "Balasan petugas"
    ticket_how_to_answer: str = "Untuk menanggapi, balas pesan ini."
    ticket_closed: str = "Tiket ini sudah ditutup. Jika masih perlu bantuan, kirim /petugas."

    @classmethod
    def from_preferences(cls, preferences: Mapping[str, str]) -> Self:
        edited = {field.name: preferences.get(PREFERENCE_PREFIX + field.name) for field in fields(cls)}
        return cls(**{name: text for name, text in edited.items() if text})


def fill(text: str, **blanks: object) -> str:
    """Fills in a text's blanks. A mistyped one stays as it is, so that no edit can stop a reply."""
    return Template(text).safe_substitute(blanks)


def in_a_row(items: Sequence[str]) -> str:
    """Writes "A dan B", or "A, B, dan C"."""
    return " dan ".join(items) if len(items) < 3 else f"{', '.join(items[:-1])}, dan {items[-1]}"


def written_date(day: date) -> str:
    return f"{day.day} {MONTHS[day.month - 1]} {day.year}"


def written_days(first: date, last: date) -> str:
    """Writes one day with its weekday, or a range such as "9\u201315 Maret 2027"."""
    if first == last:
        return f"{DAYS[first.weekday()]}, {written_date(first)}"
    if (first.year, first.month) == (last.year, last.month):
        return f"{first.day}\u2013{written_date(last)}"
    return f"{written_date(first).removesuffix(f' {last.year}')} sampai {written_date(last)}"
