"""Serves files as HTTP responses."""

from urllib.parse import quote

from fastapi import Response

from knowledge_base.records import Attachment


def attachment_response(attachment: Attachment) -> Response:
    """Serves a stored file. Its type was found from its content, and only an image is shown in the page."""
    how = "inline" if attachment.media_type.startswith("image/") else "attachment"
    return Response(attachment.content, headers=_named(how, attachment.name), media_type=attachment.media_type)


def download_response(name: str, content: bytes, media_type: str) -> Response:
    """Serves bytes as a file for the browser to save under this name."""
    return Response(content, headers=_named("attachment", name), media_type=media_type)


def _named(how: str, name: str) -> dict[str, str]:
    return {"Content-Disposition": f"{how}; filename*=UTF-8''{quote(name, safe='')}"}
