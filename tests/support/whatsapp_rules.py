"""What the Cloud API accepts as a message, from Meta's documentation. A test holds the limits to its OpenAPI file.

Meta does not say in what it counts characters, so these rules count UTF-16 units, which is the stricter.
"""

import re

from tests.support.telegram_rules import require

LIMITS = {
    "text": 4096,
    "caption": 1024,
    "body": 1024,
    "footer": 60,
    "buttons": 3,
    "button title": 20,
    "button id": 256,
    "list button": 20,
    "rows": 10,
    "section title": 24,
    "row title": 24,
    "row description": 72,
    "row id": 200,
    "tracker": 512,
}
MEGABYTES = {"image": 5, "audio": 16, "video": 16, "document": 100}
MEDIA_TYPES = {
    "image": "image/jpeg image/png",
    "audio": "audio/aac audio/amr audio/mp4 audio/mpeg audio/ogg",
    "video": "video/mp4 video/3gpp",
    "document": "application/pdf text/plain application/msword application/vnd.ms-excel",
}
USER_ID = re.compile(r"[A-Z]{2}\.[A-Za-z0-9]{1,128}")


def fields(value, required, optional=""):
    require(isinstance(value, dict), f"{value!r} is no object")
    names, allowed = set(required.split()), set(f"{required} {optional}".split())
    require(names <= value.keys() <= allowed, f"{sorted(value)} are not the fields {required} [{optional}]")
    return value


def within(text, limit):
    require(isinstance(text, str) and text.strip(), f"the {limit} is empty")
    require(len(text.encode("utf-16-le")) <= 2 * LIMITS[limit], f"the {limit} is too long")
    return text


def check_message(body, uploads):
    """Raises `Broken` for a message that Meta would refuse. `uploads` gives the kind of each media id."""
    kind = body.get("type")
    require(kind in ("text", "interactive", "template", *MEGABYTES), f"unknown type {kind}")
    fields(body, f"messaging_product recipient_type type {kind}", "to recipient context biz_opaque_callback_data")
    require((body["messaging_product"], body["recipient_type"]) == ("whatsapp", "individual"), "wrong envelope")
    if "to" in body:  # it wins. Without a plus, the business's country code may be put in front.
        require(re.fullmatch(r"\+[0-9]{7,15}", body["to"]), "`to` is no phone number with a plus")
    else:
        require(USER_ID.fullmatch(body.get("recipient", "")), "`recipient` is no business-scoped id")
    within(body.get("biz_opaque_callback_data", "-"), "tracker")
    if kind == "text":
        within(fields(body["text"], "body", "preview_url")["body"], "text")
    elif kind == "interactive":
        _check_interactive(body["interactive"], uploads)
    elif kind == "template":
        _check_template(body["template"])
    else:
        _check_media(kind, body[kind], uploads, "" if kind == "audio" else "caption")


def _check_media(kind, media, uploads, optional):
    fields(media, "id", f"{optional} filename" if kind == "document" else optional)
    require(uploads.get(media["id"]) == kind, f"the media id is no {kind}")
    within(media.get("caption", "-"), "caption")


def _check_interactive(interactive, uploads):
    fields(interactive, "type body action", "header footer")
    within(fields(interactive.get("footer", {"text": "-"}), "text")["text"], "footer")
    within(fields(interactive["body"], "text")["text"], "body")
    if header := interactive.get("header"):
        require(interactive["type"] == "button", "a list takes no media header")
        require(header["type"] in ("image", "video", "document"), "wrong header")
        _check_media(header["type"], fields(header, f"type {header['type']}")[header["type"]], uploads, "")
    if interactive["type"] == "button":
        buttons = fields(interactive["action"], "buttons")["buttons"]
        require(all(fields(one, "type reply")["type"] == "reply" for one in buttons), "wrong button")
        options, kind = [fields(one["reply"], "id title") for one in buttons], "button"
        require(len({one["title"] for one in options}) == len(options), "two buttons have one title")
    else:
        require(interactive["type"] == "list", "unknown interactive type")
        action = fields(interactive["action"], "button sections")
        within(action["button"], "list button")
        for section in action["sections"]:
            fields(section, "rows title" if len(action["sections"]) > 1 else "rows", "title")
            within(section.get("title", "-"), "section title")
        options = [fields(row, "id title", "description") for one in action["sections"] for row in one["rows"]]
        kind = "row"
    require(1 <= len(options) <= LIMITS[f"{kind}s"], f"wrong number of {kind}s")
    require(len({one["id"] for one in options}) == len(options), f"two {kind}s have one id")
    for option in options:
        require(within(option["id"], f"{kind} id") == option["id"].strip(), "an id has spaces around it")
        within(option["title"], f"{kind} title")
        within(option.get("description", "-"), "row description")


def _check_template(template):
    fields(fields(template, "name language", "components")["language"], "policy code")
    for component in template.get("components", []):
        is_button = component.get("type") == "button"
        fields(component, "type sub_type index parameters" if is_button else "type parameters")
        kind = "payload" if is_button else "text"
        for parameter in component["parameters"]:
            require(fields(parameter, f"type {kind}")["type"] == kind, "wrong parameter")
            require(not re.search(r"[\n\t]| {5}", parameter[kind]), "a parameter has a line break, tab or long gap")


def check_definition(template):
    """Raises `Broken` for a template that Meta would not take for review."""
    fields(template, "name language category components")
    (body,) = [one for one in template["components"] if one["type"] == "BODY"]
    require(not re.search(r"^\W*\{\{|\}\}\W*$", within(body["text"], "body")), "a variable is first or last")
    require(len(body["example"]["body_text"][0]) == body["text"].count("{{"), "each variable needs an example")
