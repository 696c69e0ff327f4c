"""What staff call each of the bot's fixed texts, by where students meet it."""

GROUPS = {
    "Jawaban": {
        "unknown": "Tidak tahu jawabannya",
        "out_of_date": "Informasinya tidak berlaku",
        "choices": "Menawarkan pilihan",
        "which": "Menanyakan yang mana",
        "urgent": "Keadaan darurat",
        "paused": "Bot sedang dijeda",
        "failure": "Ada gangguan",
        "excerpt": "Pembuka kutipan artikel",
        "page": "Nomor halaman kutipan",
        "source": "Sumber kutipan",
        "not_medical_advice": "Catatan pada kutipan kesehatan",
    },
    "Sapaan dan bantuan": {
        "greeting": "Membalas salam",
        "thanks": "Membalas terima kasih",
        "farewell": "Membalas pamit",
        "agreement": "Membalas “oke”",
        "help": "Pesan /start dan /bantuan",
        "privacy": "Penjelasan privasi",
        "erased": "Setelah /hapus",
    },
    "Pesan yang tidak dapat dijawab": {
        "no_words": "Tanpa kata",
        "too_long": "Terlalu panjang",
        "voice": "Pesan suara",
        "file": "Foto atau berkas",
        "caption_only": "Foto dengan keterangan",
        "flood": "Terlalu beruntun",
        "unknown_command": "Perintah tidak dikenal",
    },
    "Tiket": {
        "ticket_opened": "Tiket dibuka",
        "ticket_blank": "Tiket dibuka tanpa pertanyaan",
        "ticket_added": "Pesan ditambahkan",
        "ticket_exists": "Tiket masih terbuka",
        "ticket_office_closed": "Kantor sedang tutup",
        "ticket_expected": "Perkiraan balasan",
        "ticket_late": "Balasan terlambat",
        "ticket_unseen": "Belum ada grup petugas",
        "ticket_not_passed_on": "Pesan belum sampai",
        "ticket_how": "Cara menambah keterangan",
        "ticket_answer": "Judul balasan petugas",
        "ticket_how_to_answer": "Cara menanggapi petugas",
        "ticket_closed": "Tiket ditutup",
        "ticket_in_private": "Meminta petugas dari grup",
    },
    "Menu dan tombol": {
        "menu": "Daftar topik",
        "menu_entries": "Daftar pertanyaan",
        "menu_empty": "Daftar masih kosong",
        "menu_other": "Topik tanpa kategori",
        "button_menu": "Tombol daftar topik",
        "button_previous": "Tombol mundur",
        "button_next": "Tombol maju",
        "button_none": "Tombol menolak pilihan",
        "button_helpful": "Tombol membantu",
        "button_unhelpful": "Tombol tidak membantu",
        "button_staff": "Tombol petugas",
        "voted": "Setelah menilai",
        "not_helped": "Setelah “tidak membantu”",
        "old_button": "Tombol lama",
        "not_your_button": "Tombol milik orang lain",
        "command_menu": "Keterangan /menu",
        "command_staff": "Keterangan /petugas",
        "command_erase": "Keterangan /hapus",
        "command_help": "Keterangan /bantuan",
    },
    "Obrolan web": {
        "chat_welcome": "Sambutan",
        "chat_placeholder": "Petunjuk di kotak tulis",
        "chat_send": "Tombol kirim",
        "chat_attachment": "Tautan lampiran",
        "chat_staff": "Meminta petugas",
        "chat_staff_link": "Tautan ke petugas",
        "chat_closed": "Obrolan web dimatikan",
    },
}


def label_of(name: str) -> str:
    return next((labels[name] for labels in GROUPS.values() if name in labels), name)


def group_of(name: str) -> str:
    return next((group for group, labels in GROUPS.items() if name in labels), "Lainnya")
