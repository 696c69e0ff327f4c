"""The try-it box: the live bot's reply to a question, and why. Nothing is logged."""

from fastapi import APIRouter, Response

from bot.admin.previews import show_reply
from bot.admin.request import Viewer
from bot.admin.setting_up import Noted, note
from bot.answering.cascade import OUT_OF_SCOPE
from bot.answering.reply import Reason
from bot.conversation import respond
from bot.office.pause import current_pause
from knowledge_base.content.record_stores import ARTICLES, ENTRIES
from knowledge_base.content.snapshot import current_revision
from nlu.matching.match import Doubt

router = APIRouter()

REASONS = {
    Reason.CONFIDENT: "Satu entri cukup meyakinkan, jadi jawabannya langsung dikirim.",
    Reason.FOLLOW_UP: "Pesan ini melanjutkan pertanyaan sebelumnya.",
    Reason.DETAIL: "Jawaban sebelumnya sudah memuat hal ini, jadi hanya kalimatnya yang dikirim.",
    Reason.UNFINISHED: "Pesan ini baru membuka pertanyaan, jadi mahasiswa diminta melanjutkan.",
    Reason.REJECTED: "Pesan ini menyatakan bahwa sebuah jawaban tidak membantu.",
    Reason.TOPICS: "Pesan ini meminta daftar topik.",
    Reason.CHOSEN: "Mahasiswa memilih entri ini.",
    Reason.DOUBTFUL: "Ada entri yang mirip, tetapi belum cukup meyakinkan, jadi mahasiswa diminta memilih.",
    Reason.RELEVANT_ARTICLE: "Tidak ada entri yang meyakinkan, tetapi ada artikel yang relevan.",
    Reason.DOUBTFUL_ARTICLE: "Tidak ada entri yang meyakinkan, tetapi beberapa bagian artikel mungkin menjawab.",
    Reason.COURTESY: "Pesan ini hanya berisi salam, ucapan terima kasih, atau sejenisnya.",
    Reason.NO_MATCH: "Tidak ada entri atau artikel yang cukup dekat.",
    Reason.OUT_OF_DATE: "Entri yang paling cocok berada di luar masa berlakunya, jadi mahasiswa diarahkan ke petugas.",
    Reason.OUT_OF_SCOPE: "Petugas menandai pertanyaan seperti ini sebagai di luar cakupan.",
    Reason.NO_WORDS: "Pesan ini tidak berisi kata.",
    Reason.TOO_LONG: "Pesan ini terlalu panjang.",
    Reason.EMERGENCY: "Pesan ini menandakan keadaan darurat, jadi nomor bantuan didahulukan.",
    Reason.REFERRAL: "Pesan ini menceritakan kekerasan atau perundungan, jadi kontak Satgas didahulukan.",
    Reason.WANTS_STAFF: "Pesan ini meminta bicara dengan petugas.",
    Reason.PERSONAL_RECORDS: "Pesan ini menanyakan data pribadi mahasiswa, yang tidak dapat dilihat bot.",
}
DOUBTS = {
    Doubt.SHARED: "Pertanyaan yang sama ada di entri lain",
    Doubt.CONFLICT: "Jenjang, angka, prodi, atau hal yang ditanyakan berbeda",
    Doubt.UNSPECIFIED: "Tidak menyebut yang mana dari beberapa entri serupa",
    Doubt.THIN: "Hanya satu kata yang sama",
    Doubt.VAGUE: "Pesan terlalu singkat",
}


@router.get("/coba")
def try_it(request: Viewer, q: str = "") -> Response:
    parts = respond(request.live_base.cascade, q).parts if q.strip() else ()
    with request.database.read() as transaction:
        context = {
            "entries": ENTRIES.find(transaction, {one.id for part in parts for one in part.match.candidates}),
            "articles": ARTICLES.find(transaction, {id for part in parts for id in part.articles}),
            "is_behind": bool(parts) and parts[0].revision < current_revision(transaction),
            "pause": current_pause(transaction),
        }
    if any(part.match.candidates or part.article_confidence is not None for part in parts):
        note(request, Noted.TRIED)
    shown = [(part, show_reply(request, part)) for part in parts]
    return request.page(
        "trying.html", status=200, q=q, parts=shown, reasons=REASONS, doubts=DOUBTS, declined=OUT_OF_SCOPE, **context
    )
