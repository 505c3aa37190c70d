"""The fields of a multipart form."""

from email.parser import BytesParser
from email.utils import collapse_rfc2231_value

from fictionet.messages import Request


def multipart_fields(request: Request) -> list[tuple[str, bytes]]:
    """Each part's name and content. A malformed body has none."""
    head = f"Content-Type: {request.header('content-type')}\r\n\r\n".encode(errors="replace")
    try:
        parts = list(BytesParser().parsebytes(head + request.body).walk())[1:]
    except (ValueError, RecursionError):
        return []
    return [
        (collapse_rfc2231_value(part.get_param("name", "", "content-disposition")), content)
        for part in parts
        if isinstance(content := part.get_payload(decode=True), bytes)
    ]
