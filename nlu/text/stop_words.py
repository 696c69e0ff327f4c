"""Words that carry no topic. Question words, negation and "sudah" are kept: they change what is asked."""

# Chat particles and forms of address. Nothing is lost by dropping them.
FILLERS = frozenset("""
    ah bang bro deh dek dik dong donk eh gan hehe hihi hmm kak kaka kakak kk kok lho loh mas mba mbak mimin nah nih
    sih sis toh tuh wkwk wkwkwk woi ya yah yaa yak yach
""".split())  # fmt: skip

STOP_WORDS = FILLERS | frozenset("""
    ada adalah agar akan anda antara apabila apakah atas atau bagi bahwa begini begitu dalam dan dari dengan di dia
    hal hingga ia ialah ingin ini itu jika juga kah kalau kami kamu kan karena ke kepada kita lah lalu maka mau
    memang mengenai mereka merupakan mohon nya oleh pada para pun saja sangat saya sebagai sebuah secara sedang
    sehingga seorang seperti serta si silakan suatu supaya tapi tentang terhadap terkait tersebut tolong untuk
    yaitu yakni yang
""".split())  # fmt: skip
