import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge_base.formats.answers import clean_answer
from knowledge_base.markup import parse


@pytest.mark.parametrize(
    ("source", "markup"),
    [
        ("Syarat:<ol>\n <li>KTP</li>\n <li><p>Foto</p></li>\n</ol>Selesai", "Syarat:\n1. KTP\n2. Foto\nSelesai"),
        ("Ketik <nama> lalu kirim ke <p> 9123", "Ketik <nama> lalu kirim ke <p> 9123"),
        ('<p>Rp800<span style="display: none"> Rp500</span></p>', "Rp800"),
        ("<p>Satu</p>\n<p>Dua<br>\nTiga<br><br>Empat</p>", "Satu\n\nDua\nTiga\n\nEmpat"),
        ("<ul><li><strong>Gelombang 1: </strong>Mei</li></ul>", "• **Gelombang 1:** Mei"),
        ("<a target=_blank href='https://x.id/a b'>di <b>sini</b></a>.", "[di sini](https://x.id/a%20b)."),
        ('<a href="https://x.id">https://x.id</a> <a href="javascript:x()">klik</a>', "https://x.id klik"),
        ("<b>Kirim</b> <NIM> ke <baa@x.id>\nlalu tunggu", "**Kirim** <NIM> ke <baa@x.id>\nlalu tunggu"),
        ("Biaya <s>Rp200</s> Rp300<script>x()</script>", "Biaya Rp300"),
        ("<table><tr><td>S1</td><td>Rp3</td></tr><tr><td>S2</td><td>Rp9</td></tr></table>", "S1 | Rp3\nS2 | Rp9"),
        ("## Biaya\n* __S1__: ~~Rp2~~ *tiga* `juta`", "**Biaya**\n• **S1**: tiga juta"),
        ('[Situs](https://x.id "judul") <https://y.id>', "[Situs](https://x.id) https://y.id"),
        ("Lihat [situs][1].\n\n[1]: https://x.id", "Lihat [situs](https://x.id)."),
        ("IPK <B harus mengulang.<br>Tanya prodi.", "IPK <B harus mengulang.\nTanya prodi."),
        ("<p>Isi <https://x.id/?a=1&reg=2> dulu</p><!-- lama -->", "Isi https://x.id/?a=1&reg=2 dulu"),
        ("<figure><b>Kirim</b> <s> ke 99</figure>", "**Kirim** <s> ke 99"),
        ("A &amp; B\r\nC", "A & B\nC"),
    ],
)
def test_html_and_markdown_become_markup(source, markup):
    assert clean_answer(source) == markup
    assert clean_answer(markup) == markup


@pytest.mark.parametrize(
    "text",
    [
        "Tekan *123*4# lalu 2 * 3 * 4",
        "Nama berkas: nama_nim_prodi.pdf, dari https://x.id/_a_/?a=1&copy=2",
        "IPK < 2 atau a <b dan c> d",
        "Mutu <A = ulang, mutu >A = lulus",
        "Ketik REG <code> <s> ke 99",
        "1) Isi\n  - **KTP**\n\n5. [Formulir](https://x.id/f)",
        "#1 di Jawa. Kolom (*) wajib (*).",
    ],
)
def test_plain_text_is_left_alone(text):
    assert clean_answer(text) == text


@given(
    st.lists(st.sampled_from([*"<p> </p> <b> </b> <ol> </ol> <li> </a> <br> <td> <![ x".split(), "<a href=x>", "\n"]))
)
def test_any_tangle_of_tags_is_read(pieces):
    assert "\0" not in "".join(span.text for span in parse(clean_answer("".join(pieces) + "\0")))
