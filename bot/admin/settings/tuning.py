"""Answering the monitor, whose advice the home page shows to admins."""

from fastapi import APIRouter, Response

from bot.admin import forms
from bot.admin.visit import Admin, Refusal, Visit
from bot.quality.tuning import adoption
from bot.quality.tuning.adoption import Advice
from knowledge_base.content.history import fingerprint

router = APIRouter(prefix="/setelan")


@router.post("/terima")
def accept(visit: Admin) -> Response:
    adoption.accept(visit.database, _as_shown(visit).part, author=visit.account.author)
    return forms.saved(visit, "/admin/", "Setelan baru dipakai.", changed=True)


@router.post("/abaikan")
def dismiss(visit: Admin) -> Response:
    adoption.dismiss(visit.database, _as_shown(visit).part)
    return visit.redirect("/admin/", "Saran diabaikan. Setelan tidak berubah.")


def _as_shown(visit: Visit) -> Advice:
    with visit.database.read() as transaction:
        for one in adoption.advice(transaction):
            if fingerprint(one) == visit.text("versi"):
                return one
    raise Refusal("Saran ini sudah ditangani atau sudah berganti. Muat ulang Beranda.", 409)
