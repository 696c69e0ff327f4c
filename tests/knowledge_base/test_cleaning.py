"""Text is made fit for a database, a line or a terminal, and keeps its words."""

from knowledge_base.cleaning import printable, printable_line, storable, without_invisible


def test_storable_text_keeps_every_characters_position():
    assert storable("a\0b\ud83dc 😀") == "a b?c 😀"


def test_terminal_gets_no_commands():
    text = "Ani\x1b[2J\r\n\tBAAK\xa0é\u202e"
    assert printable(text) == "Ani [2J \n\tBAAK é "
    assert printable_line(text) == "Ani [2J BAAK é"


def test_copied_number_loses_its_invisible_marks():
    assert without_invisible("\u202a+62\xa0812\u200b3\u202c") == "+62 8123"
