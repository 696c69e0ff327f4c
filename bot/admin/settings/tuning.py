"""The routes by which an admin acts on the accuracy monitor's advice, which the home page shows."""

from fastapi import APIRouter, Response

from bot.admin import forms
from bot.admin.request import Admin, Refusal, StaffRequest
from bot.quality.tuning import adoption
from bot.quality.tuning.adoption import Advice
from knowledge_base.content.history import fingerprint

router = APIRouter(prefix="/setelan")


@router.post("/terima")
def accept(request: Admin) -> Response:
    adoption.accept(request.database, _as_shown(request).part, author=request.account.author)
    return forms.saved(request, "/admin/", "Setelan baru dipakai.", changed=True)


@router.post("/abaikan")
def dismiss(request: Admin) -> Response:
    adoption.dismiss(request.database, _as_shown(request).part)
    return request.redirect("/admin/", "Saran diabaikan. Setelan tidak berubah.")


def _as_shown(request: StaffRequest) -> Advice:
    with request.database.read() as transaction:
        for one in adoption.advice(transaction):
            if fingerprint(one) == request.text("versi"):
                return one
    raise Refusal("Saran ini sudah ditangani atau sudah berganti. Muat ulang Beranda.", 409)
