"""The parts of Meta's JSON that Loket reads. Whatever else it holds is ignored."""

from typing import Annotated

from pydantic import (
    AfterValidator,
    AwareDatetime,
    BaseModel,
    BeforeValidator,
    Field,
    OnErrorOmit,
    ValidationError,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    field_validator,
)

from bot.office.clock import now
from knowledge_base.cleaning import storable

Text = Annotated[str, BeforeValidator(lambda text: storable(text) if isinstance(text, str) else text)]
# Unix seconds, in a string. A clock that runs ahead of ours must not put anything in the future.
Past = Annotated[AwareDatetime, AfterValidator(lambda moment: min(moment, now()))]


class Lenient(BaseModel):
    """Takes a field that it cannot read as if it were absent, so that a change at Meta loses no message."""

    @field_validator("*", mode="wrap")
    @classmethod
    def _or_default(cls, value: object, read: ValidatorFunctionWrapHandler, info: ValidationInfo) -> object:
        try:
            return read(value)
        except ValidationError:
            if (field := cls.model_fields[str(info.field_name)]).is_required():
                raise
            return field.get_default(call_default_factory=True)


class ErrorData(Lenient):
    """The longer explanation that some errors carry."""

    details: Text = ""


class Error(Lenient):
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


class Body(Lenient):
    """The words of a text message."""

    body: Text = ""


class Media(Lenient):
    """A file in a message, by the id under which Meta keeps it."""

    id: str = Field(pattern=r"^[\w.-]{1,100}$")
    caption: Text = ""
    sha256: Text = ""
    voice: bool = False


class Reference(Lenient):
    """The id of a quoted message, or of a tapped button or row."""

    id: Text = ""


class Interactive(Lenient):
    """A tap on a reply button, or on a row of a list."""

    button_reply: Reference | None = None
    list_reply: Reference | None = None


class TemplateButton(Lenient):
    """A tap on a template's button."""

    payload: Text = ""


class System(Lenient):
    """News of a student, such as a new number."""

    previous_user_id: Text = ""
    user_id: Text = ""
    wa_id: Text = ""


class MessageContents(Lenient):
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


class MessageEdit(Lenient):
    """A student's change to a message that they sent earlier."""

    original_message_id: Text
    message: MessageContents


class StudentMessage(MessageContents):
    """A message from a student."""

    id: Text = Field(min_length=1)
    timestamp: Past
    phone: Text = Field("", alias="from")
    from_user_id: Text = ""
    group_id: Text = ""
    edit: MessageEdit | None = None
    system: System | None = None


class ContactProfile(Lenient):
    """The name that a student shows on WhatsApp."""

    name: Text = ""
    username: Text = ""


class Contact(Lenient):
    """Who sent a message. The phone number is missing for someone who goes by a username."""

    user_id: Text = ""
    wa_id: Text = ""
    profile: ContactProfile = ContactProfile()


class Pricing(Lenient):
    """What Meta says of a message's cost."""

    billable: bool = False
    type: Text = ""
    subtype: Text = ""

    @property
    def is_charged(self) -> bool:
        return (self.billable or self.type == "regular") and self.subtype != "paid_exempt"


class StatusUpdate(Lenient):
    """News of a message that Meta had accepted."""

    id: Text
    status: Text
    biz_opaque_callback_data: Text = ""
    errors: list[OnErrorOmit[Error]] = []
    pricing: Pricing = Pricing()


class Metadata(BaseModel):
    """Names the number that some news is for."""

    phone_number_id: Text


class Value(Lenient):
    """One number's news. An item that cannot be read is left out, so that it does not spoil its batch."""

    metadata: Metadata
    contacts: list[OnErrorOmit[Contact]] = []
    messages: list[OnErrorOmit[StudentMessage]] = []
    statuses: list[OnErrorOmit[StatusUpdate]] = []
    errors: list[OnErrorOmit[Error]] = []


class WebhookChange(BaseModel):
    """One piece of news, under the name of the webhook field that it belongs to."""

    field: str
    value: Value


class WebhookEntry(BaseModel):
    """One business account's news."""

    changes: list[OnErrorOmit[WebhookChange]] = []


class Delivery(BaseModel):
    """All that one POST to the webhook holds."""

    entry: list[OnErrorOmit[WebhookEntry]]

    @property
    def values(self) -> list[Value]:
        """The news of messages. Other fields are left out, such as `history` and echoes from the Business app."""
        return [change.value for entry in self.entry for change in entry.changes if change.field == "messages"]
