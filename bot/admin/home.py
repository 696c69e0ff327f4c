"""The home page: what needs attention, and on a new install the first steps."""

from collections import Counter
from datetime import date, timedelta

from fastapi import APIRouter, Response

from bot.admin import forms
from bot.admin.announcements import in_force_and_rushes
from bot.admin.availability import SOON, Availability, availability
from bot.admin.chats.tickets import own_proposals
from bot.admin.freshness import Freshness
from bot.admin.request import Admin, Viewer
from bot.admin.setting_up import Channels, guide_steps
from bot.admin.settings.office import office_values
from bot.answering.encoders import obstacles
from bot.answering.recipes import live_recipes
from bot.office.clock import now
from bot.office.hours import Office
from bot.quality.tuning.adoption import advice
from bot.tickets.oversights import Oversights
from knowledge_base.accounts.visibility import visibility_of
from knowledge_base.backups.latest import latest_backup
from knowledge_base.content.history import list_changes
from knowledge_base.content.record_stores import ARTICLES, ENTRIES
from knowledge_base.content.sources import sources_of
from knowledge_base.delivery.permission import allow_chat_services, may_use_chat_services
from knowledge_base.records import Article, Entry, Status
from knowledge_base.tickets.threads import open_tickets, question_of
from knowledge_base.tickets.visibility import EVERY_TICKET

router = APIRouter()

_SHOWN = 5


@router.get("/")
def home(request: Viewer) -> Response:
    settings = request.site.settings
    with request.database.read() as transaction:
        office, channels = Office.from_preferences(office_values(transaction)), Channels.read(transaction, settings)
        entries, articles = ENTRIES.all(transaction), ARTICLES.all(transaction)
        freshness = Freshness.read(transaction, entries, office.today())
        steps = guide_steps(transaction, office, channels, has_content=bool(entries or articles))
        # A viewer is shown only how many wait, as in the report.
        visibility = visibility_of(transaction, request.account) if request.account.may("editor") else EVERY_TICKET
        waiting = [ticket for ticket in open_tickets(transaction) if ticket.due and visibility.covers(ticket)]
        tickets = [(ticket, question_of(transaction, ticket.id)) for ticket in waiting[:_SHOWN]]
        proposals, changes = own_proposals(request, transaction), list_changes(transaction, limit=_SHOWN)
        oversights = Oversights.find(transaction) if request.account.may("admin") else Oversights()
        backup, is_restored_copy = latest_backup(transaction), not may_use_chat_services(transaction)
        advised = advice(transaction) if request.account.may("admin") else []
        recipes = live_recipes(transaction) if request.account.may("admin") else None
        announcing = in_force_and_rushes(request, transaction)
    today = office.today()
    return request.page(
        "home.html",
        status=200,
        office=office,
        steps=steps if request.account.may("admin") else None,
        channels=channels,
        connection=channels.telegram,
        whatsapp=channels.whatsapp,
        entries=Counter(availability(entry, today) for entry in entries),
        articles=sum(article.is_current(today) for article in articles),
        ending=_ending([*entries, *articles], today),
        outdated=[source.entry for source in sources_of(entries, articles, today) if source.is_changed],
        freshness=freshness,
        scheduled=_scheduled(entries, today),
        tickets=tickets,
        has_no_unit=visibility.units == frozenset(),
        oversights=oversights,
        waiting=len(waiting),
        late=sum(ticket.due < now() for ticket in waiting if ticket.due),
        proposals=len(proposals),
        changes=changes,
        backup=backup,
        is_restored_copy=is_restored_copy,
        failures=request.live_base.failures,
        advice=advised,
        untuned=obstacles(request.live_base.builder.runtime, recipes) if recipes else {},
        **announcing,
    )


@router.post("/setelan/layanan-chat")
def turn_on_chat_services(request: Admin) -> Response:
    consequence = "Matikan dulu server yang lama. Jika keduanya berjalan, pesan mahasiswa terbagi di antara keduanya."
    forms.confirm(request, "Jadikan salinan ini bot yang melayani mahasiswa?", "Nyalakan", consequence)
    with request.database.write() as transaction:
        allow_chat_services(transaction)
    return request.redirect("/admin/", "Layanan chat dinyalakan.")


def _ending(records: list[Entry | Article], today: date) -> list[Entry | Article]:
    """Lists what is about to lapse, the soonest first, and then what has lately lapsed."""

    def left(record: Entry | Article) -> timedelta:
        return (record.valid_until or date.max) - today

    ending = [one for one in records if availability(one, today) is Availability.ENDING]
    lapsed = [one for one in records if availability(one, today) is Availability.LAPSED and left(one) >= -SOON]
    return sorted(ending, key=left) + sorted(lapsed, key=left, reverse=True)


def _scheduled(entries: list[Entry], today: date) -> list[Entry]:
    """Lists the entries whose answer changes soon, the soonest first."""

    def changes_on(entry: Entry) -> date:
        return entry.next_answer_from or date.max

    soon = (one for one in entries if one.status is Status.LIVE and today < changes_on(one) <= today + SOON)
    return sorted(soon, key=changes_on)
