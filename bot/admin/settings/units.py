"""The pages on which admins set up units: their categories, editors, hours and staff groups."""

from dataclasses import replace

from fastapi import APIRouter, Response

from bot.admin import forms
from bot.admin.request import Admin, Refusal, StaffRequest
from bot.admin.settings.office import office_values
from bot.admin.settings.telegram import NOT_CONNECTED, link_command
from bot.tickets import linking, organising
from bot.tickets.group import Groups
from bot.tickets.oversights import Oversights
from knowledge_base.accounts.accounts import AccountRole, all_accounts
from knowledge_base.content import units
from knowledge_base.content.categories import entry_counts
from knowledge_base.content.units import Unit, read_units
from knowledge_base.errors import ChangeRefused
from knowledge_base.storage.database import Transaction
from knowledge_base.tickets.threads import open_tickets

router = APIRouter(prefix="/pengaturan/unit")

_HERE = "/admin/pengaturan/unit"


@router.get("")
def listing(request: Admin) -> Response:
    return _list_page(request)


@router.post("")
def add(request: Admin) -> Response:
    try:
        with request.database.write() as transaction:
            unit = organising.save(transaction, Unit(name=request.text("nama")))
    except ChangeRefused as refusal:
        return _list_page(request, 400, error=refusal.indonesian)
    return request.redirect(f"{_HERE}/{unit.id}", f"Unit {unit.name} ditambahkan. Pilih kategori dan editornya.")


@router.get("/{id}")
def show(request: Admin, id: str) -> Response:
    return _unit_page(request, id)


@router.post("/{id}")
def change(request: Admin, id: str) -> Response:
    typed = Unit(id=id, name=request.text("nama"), duties=request.text("urusan"), hours=request.text("jam"))
    categories, usernames = set(request.texts("kategori")), set(request.texts("editor"))
    try:
        with request.database.write() as transaction:
            takes_reports = _unit(transaction, id).takes_reports or bool(request.text("laporan"))
            unit = organising.save(transaction, replace(typed, takes_reports=takes_reports))
            if request.text("utama"):
                units.make_main(transaction, unit)
            organising.set_categories(transaction, unit, categories)
            organising.set_editors(
                transaction, unit, [one for one in all_accounts(transaction) if one.username in usernames]
            )
    except ChangeRefused as refusal:
        return _unit_page(request, id, 400, error=refusal.indonesian, typed=typed, ticked=(categories, usernames))
    return request.redirect(_HERE, f"Unit {unit.name} disimpan.")


@router.post("/{id}/grup")
def link_group(request: Admin, id: str) -> Response:
    with request.database.write() as transaction:
        command = link_command(transaction, _unit(transaction, id).id)
    return _unit_page(request, id, command=command) if command else _unit_page(request, id, 400, error=NOT_CONNECTED)


@router.post("/{id}/lepas")
def unlink_group(request: Admin, id: str) -> Response:
    with request.database.write() as transaction:
        linking.unlink(transaction, _unit(transaction, id).id)
    return request.redirect(f"{_HERE}/{id}", "Grup dilepas. Tiket unit ini kini masuk ke grup umum, jika ada.")


@router.post("/{id}/hapus")
def remove(request: Admin, id: str) -> Response:
    with request.database.write() as transaction:
        unit, known = _unit(transaction, id), read_units(transaction)
        heir = known.in_use(request.text("pengganti"))
        try:
            moved = organising.remove(transaction, unit, heir, request.staff)
        except ChangeRefused as refusal:
            raise Refusal(refusal.indonesian) from None
        effects = [f"{moved} tiket terbuka dan semua kategorinya pindah ke {heir.name}."] if heir else []
        if heir and known.for_reports == unit:
            effects.append(f"Laporan kekerasan dan keadaan darurat juga akan masuk ke {heir.name}.")
        if not read_units(transaction).are_several:
            effects.append("Setelah itu semua editor dapat membaca semua tiket, termasuk yang sudah selesai.")
        forms.confirm(request, f"Hapus unit {unit.name}?", "Ya, hapus unit", " ".join(effects))
    return request.redirect(_HERE, f"Unit {unit.name} dihapus.")


def _unit(transaction: Transaction, id: str) -> Unit:
    if unit := read_units(transaction).in_use(id):
        return unit
    raise Refusal("Unit ini tidak ada, atau sudah dihapus.", 404)


def _list_page(request: StaffRequest, status: int = 200, *, error: str = "") -> Response:
    with request.database.read() as transaction:
        known, accounts = read_units(transaction), all_accounts(transaction)
        members = {unit.id: units.members_of(transaction, unit.id) for unit in known}
        context = {
            "units": known,
            "groups": Groups.read(transaction),
            "categories": list(entry_counts(transaction)),
            "editors": {
                id: [one.name for one in accounts if one.id in own and not one.disabled] for id, own in members.items()
            },
            "tickets": open_tickets(transaction),
            "oversights": Oversights.find(transaction),
        }
    return request.page("settings/units.html", status=status, error=error, name=request.text("nama"), **context)


def _unit_page(request: StaffRequest, id: str, status: int = 200, **findings: object) -> Response:
    with request.database.read() as transaction:
        unit, known, counts = _unit(transaction, id), read_units(transaction), entry_counts(transaction)
        members = units.members_of(transaction, id)
        editors = [
            one
            for one in all_accounts(transaction)
            if one.id in members or (one.may(AccountRole.EDITOR) and not one.disabled)
        ]
        own = {name for name in counts if known.of_category(name) == unit}
        context = {
            "unit": unit,
            "units": known,
            "link": Groups.read(transaction).link_for(id),
            "categories": counts,
            "editors": editors,
            "office_hours": office_values(transaction)["office_hours"],
            "typed": unit,
            "ticked": (own, {one.username for one in editors if one.id in members}),
        }
    return request.page("settings/unit.html", status=status, **context | findings)
