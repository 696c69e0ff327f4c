"""Uploads files to WhatsApp, and downloads students' files from it."""

import asyncio
import io
from contextlib import suppress

import httpx
from PIL import Image, ImageOps

from bot.channels.delivery.files import MAX_BYTES, FileUnavailable, fetched
from bot.channels.whatsapp import faults
from bot.channels.whatsapp.account import WhatsAppAccount
from bot.channels.whatsapp.api import GraphError, WhatsAppApi
from bot.channels.whatsapp.drawing import UploadedMedia
from bot.settings import Settings
from knowledge_base.records import Attachment

_IMAGE_BYTES = 5_000_000
_IMAGE_SIDE = 2560  # at which a JPEG is well within that
_UPLOAD_SECONDS = 120
_BAD_FILE_CODES = (100, 131009, 131053)
_KINDS = {"image/jpeg": "image", "image/png": "image", "video/mp4": "video"}
_KINDS |= dict.fromkeys(("audio/aac", "audio/amr", "audio/mp4", "audio/mpeg", "audio/ogg"), "audio")


class FileRefused(Exception):
    """WhatsApp does not take a file of this type or size."""


async def upload(api: WhatsAppApi, file: Attachment) -> UploadedMedia:
    """Uploads a file for sending, or raises `FileRefused` if WhatsApp does not take its type or size."""
    kind = _KINDS.get(file.media_type, "document")
    if kind == "image":
        file = await asyncio.to_thread(_sendable_image, file)
    form = {"messaging_product": "whatsapp", "type": file.media_type}
    files = {"file": (file.name, file.content, file.media_type)}
    path = f"{api.account.phone_id}/media"
    try:
        answer = await api.call("POST", path, data=form, files=files, timeout=_UPLOAD_SECONDS)
    except GraphError as refusal:
        if refusal.error.code in _BAD_FILE_CODES and not faults.trouble_in(refusal.error):
            raise FileRefused(str(refusal)) from None
        raise
    return UploadedMedia(kind, answer["id"], file.name)


def _sendable_image(file: Attachment) -> Attachment:
    """Turns a picture into a JPEG unless WhatsApp takes it as it is, which is as RGB or RGBA of up to 5 MB."""
    with suppress(OSError, Image.DecompressionBombError), Image.open(io.BytesIO(file.content)) as image:
        if image.mode not in ("RGB", "RGBA") or len(file.content) > _IMAGE_BYTES:
            picture = ImageOps.exif_transpose(image).convert("RGBA")
            picture.thumbnail((_IMAGE_SIDE, _IMAGE_SIDE))
            paper, jpeg = Image.new("RGBA", picture.size, "white"), io.BytesIO()
            Image.alpha_composite(paper, picture).convert("RGB").save(jpeg, "JPEG", quality=80)
            return Attachment.of(file.name, "image/jpeg", jpeg.getvalue())
    return file


async def download(account: WhatsAppAccount, settings: Settings, id: str) -> Attachment:
    """Fetches a student's file, which Meta keeps for seven days. Its address is short-lived and needs the token."""
    async with WhatsAppApi(account, settings) as api:
        try:
            found = await api.call("GET", id, params={"phone_number_id": account.phone_id})
            address = httpx.URL(found.get("url", ""))
            if address.scheme not in ("https", api.base_url.scheme):
                raise FileUnavailable("WhatsApp gave no safe address for the file.")
            return fetched(await _read(api, address), found.get("mime_type", ""))
        except GraphError as refusal:
            raise FileUnavailable(f"WhatsApp: {refusal}", may_pass=faults.may_pass(refusal.error)) from None
        except httpx.HTTPError as error:
            raise FileUnavailable(f"WhatsApp did not send the file ({type(error).__name__}).", may_pass=True) from None


async def _read(api: WhatsAppApi, address: httpx.URL) -> bytes:
    content = bytearray()
    async with api.stream("GET", address) as response:
        async for chunk in response.raise_for_status().aiter_bytes():
            content += chunk
            if len(content) > MAX_BYTES:
                raise FileUnavailable(f"The file is larger than {MAX_BYTES // 1_000_000} MB.")
    return bytes(content)
