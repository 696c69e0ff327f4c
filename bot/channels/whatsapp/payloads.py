"""The parts of Meta's JSON that Loket reads. Whatever else it holds is ignored."""

from typing import Annotated

from pydantic import AfterValidator, AwareDatetime, BaseModel, BeforeValidator, Field, OnErrorOmit

from bot.office.clock import now
from knowledge_base.cleaning import storable

Text = Annotated[str, BeforeValidator(lambda text: storable(text) if isinstance(text, str) else text)]
# Unix seconds, in a string. A clock that runs ahead of ours must not put anything in the future.
Past = Annotated[AwareDatetime, AfterValidator(lambda moment: min(moment, now()))]


class ErrorData(BaseModel):
    details: Text = ""


class Error(BaseModel):
    """Why a request was refused or a message failed."""

    code: int
    error_subcode: int = 0
    is_transient: bool = False
    title: Text = ""
    message: Text = ""
    error_data: ErrorData | Text = ErrorData()

    def __str__(self) -> str:
        details = self.error_data.details if isinstance(self.error_data, ErrorData) else ""
        return f"{self.code}: {details or self.message or self.title}"


class Body(BaseModel):
    body: Text = ""


class Media(BaseModel):
    id: str = Field(pattern=r"^[\w.-]{1,100}$")
    caption: Text = ""
    sha256: Text = ""
    voice: bool = False


class Reference(BaseModel):
    id: Text = ""


class Interactive(BaseModel):
    button_reply: Reference | None = None
    list_reply: Reference | None = None


class TemplateButton(BaseModel):
    payload: Text = ""


class System(BaseModel):
    """News of a student, such as a new number."""

    previous_user_id: Text = ""
    user_id: Text = ""
    wa_id: Text = ""


class Contents(BaseModel):
    """What a message says, or what it says now that it is edited."""

    type: Text = ""
    context: Reference = Reference()
    text: Body = Body()
    image: Media | None = None
    document: Media | None = None
    audio: Media | None = None
    video: Media | None = None
    interactive: Interactive = Interactive()
    button: TemplateButton = TemplateButton()


class Edit(BaseModel):
    original_message_id: Text
    message: Contents


class Incoming(Contents):
    """A message from a student."""

    id: Text = Field(min_length=1)
    timestamp: Past
    phone: Text = Field("", alias="from")
    from_user_id: Text = ""
    group_id: Text = ""
    edit: Edit | None = None
    system: System | None = None


class Profile(BaseModel):
    name: Text = ""
    username: Text = ""


class Contact(BaseModel):
    """Who sent a message. The phone number is missing for someone who goes by a username."""

    user_id: Text = ""
    wa_id: Text = ""
    profile: Profile = Profile()


class Pricing(BaseModel):
    billable: bool = False
    type: Text = ""
    subtype: Text = ""

    @property
    def is_charged(self) -> bool:
        return (self.billable or self.type == "regular") and self.subtype != "paid_exempt"


class Status(BaseModel):
    """News of a message that Meta had accepted."""

    id: Text
    status: Text
    biz_opaque_callback_data: Text = ""
    errors: list[OnErrorOmit[Error]] = []
    pricing: Pricing = Pricing()


class Metadata(BaseModel):
    phone_number_id: Text


class Value(BaseModel):
    """One number's news. An item that cannot be read is left out, so that it does not spoil its batch."""

    metadata: Metadata
    contacts: list[OnErrorOmit[Contact]] = []
    messages: list[OnErrorOmit[Incoming]] = []
    statuses: list[OnErrorOmit[Status]] = []
    errors: list[OnErrorOmit[Error]] = []


class Change(BaseModel):
    field: str
    value: Value


class Entry(BaseModel):
    changes: list[OnErrorOmit[Change]] = []


class Delivery(BaseModel):
    """All that one POST to the webhook holds."""

    entry: list[OnErrorOmit[Entry]]

    @property
    def values(self) -> list[Value]:
        """Leaves out other fields, such as `history` and the echoes of what staff sent from the Business app."""
        return [change.value for entry in self.entry for change in entry.changes if change.field == "messages"]
