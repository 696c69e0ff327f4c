import pytest

from bot.quality.checks.names import likely_names


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Berkas Siti Aminah sudah kami terima.", ["Siti Aminah"]),
        ("nama saya zefanya, kapan wisuda?", ["zefanya"]),
        ("Halo [nama], hubungi [telepon].", ["[telepon]", "[nama]"]),
        ("Ajukan ke Biro Administrasi Akademik, Gedung Rektorat, lalu ke Wakil Dekan Fakultas Teknik.", []),
        ("Kampus Utama ada di Jl. Ahmad Yani 5, sebelah Asrama Putri dan Gedung Dewi Sartika.", []),
    ],
)
def test_people_and_marks_are_found_but_not_offices_or_places(text, names):
    assert likely_names(text) == names


def test_the_students_own_name_is_found_however_rare():
    assert likely_names("Berkas kolondam sudah lengkap.", name="Zefanya Kolondam (@zefk)") == ["kolondam"]


def test_a_name_that_is_already_published_is_not_raised_again():
    assert likely_names("Temui Bu Rina atau Pak Joko.", already_in="Temui Bu Rina.") == ["Joko"]
