"""Words that carry no topic. Question words, negation and "sudah" are kept: they change what is asked."""

# Chat particles and forms of address. Nothing is lost by dropping them.
FILLERS = frozenset("""
    ah bang bro deh dek dik dong donk eh gan hehe hihi hmm kak kaka kakak kk kok lho loh mas mba mbak mimin nah nih
    sih sis toh tuh wkwk wkwkwk woi y ya yah yaa yak yach
""".split())  # fmt: skip

STOP_WORDS = FILLERS | frozenset("""
    ada adalah agar akan anda antara apabila apakah atas atau bagi bahwa begini begitu dalam dan dari dr dengan di dia
    hal hingga ia ialah ingin ini itu jika juga kah kalau kami kamu kan karena ke kepada kita lah lalu maka mau
    memang mengenai mereka merupakan mohon nya oleh pada para pun saja sangat saya sebagai sebuah secara sedang
    sehingga seorang seperti serta silakan suatu supaya tapi tentang terhadap terkait tersebut tolong untuk
    yaitu yakni yang
""".split())  # fmt: skip

ENGLISH_STOP_WORDS = frozenset("""
    a about am an and any are as at be been by did do does for from get has have i if im in into is it its me much my
    of on or our please should so that the their there this to was we were will with would you your
""".split())  # fmt: skip

INTERROGATIVES = frozenset("""
    apa apakah bagaimana berapa kapan kenapa mana siapa how what when where which who why
""".split())  # fmt: skip

QUESTION_WORDS = INTERROGATIVES | {"bisa", "boleh", "cara", "harus", "can"}
