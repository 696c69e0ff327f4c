from knowledge_base.content.article_files import load_shared_file
from knowledge_base.content.snapshot import take_snapshot
from tests.support.admin import client_for, soup
from tests.support.documents import pdf_file

FEES = "Sewa toga sebesar Rp{}.000 dibayar melalui bank mitra sebelum geladi bersih."


def upload(client, name, content, title=""):
    preview = client.submit("/admin/impor?jenis=artikel", files={"berkas": (name, content)})
    fields = {one["name"]: one.get("value", title) for one in soup(preview).select("main form input")}
    return client.submit(str(preview.url), fields).raise_for_status()


def tick(client, id, **boxes):
    form = client.read("/admin/artikel/ubah", id=id).select_one("main form")
    fields = {one["name"]: one.get("value", one.text) for one in form.select("input:not([type=checkbox]), textarea")}
    client.submit(f"/admin/artikel/ubah?id={id}", fields | {"status": "live"} | boxes).raise_for_status()


def test_untitled_upload_gets_the_editors_title_and_its_file_is_shared_only_on_request(live_base):
    client, content = client_for(live_base, "editor"), pdf_file([[FEES.format(150)]]).content
    upload(client, "doc (4).pdf", content, "Sewa Toga")
    (article,) = (one for one in take_snapshot(live_base.database).articles if one.id == "doc (4).pdf")
    assert article.title == "Sewa Toga"
    assert client.get(f"/admin/artikel/berkas/{article.file}").content == content

    def is_shared():
        with live_base.database.read() as transaction:
            return load_shared_file(transaction, article.file) is not None

    assert not is_shared()
    tick(client, article.id, bagikan="1")
    assert is_shared()
    tick(client, article.id)
    assert not is_shared()


def test_old_edition_is_named_and_is_not_quoted_until_staff_say_so(live_base):
    client = client_for(live_base, "editor")
    upload(client, "toga-2025.txt", FEES.format(175).encode())
    assert "Edisi lama" in upload(client, "toga-2024.txt", FEES.format(150).encode()).text

    def quoted():
        live_base.refresh()
        return {id for id in live_base.cascade.wording.articles if id.startswith("toga")}

    assert quoted() == {"toga-2025.txt"}
    tick(client, "toga-2024.txt", mandiri="1")
    assert quoted() == {"toga-2024.txt", "toga-2025.txt"}
