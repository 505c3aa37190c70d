"""Read one address as a new client would, with no proxy."""

from fictionet.errors import FictionetError
from fictionet.messages import Request
from fictionet.web.answer import Answer, answer, fault_answer, redirected
from fictionet.world import address
from fictionet.world.lookup import MAX_REDIRECTS
from fictionet.world.sites import is_host
from fictionet.world.view import View


def fetch(view: View, url: str) -> Answer:
    """Follows redirects. A fault gives its status but not its delay, and `after` has not been reached."""
    view = view.before() if view.condition.after else view
    request = Request("GET", _whole_url(url))
    for _ in range(MAX_REDIRECTS):
        if (fault := view.fault(request.url)) and fault[1].status and fault[1].times != 0:
            return fault_answer(view, request, fault[1].status)
        if (found := answer(view, request)).kind != "redirect":
            break
        request = redirected(request, found.response)
    return found


def _whole_url(url: str) -> str:
    whole = url if "://" in url.partition("?")[0] else f"https://{url}"
    try:
        place = address.parse(whole)
        if place.scheme in ("http", "https") and is_host(place.host):
            return whole.encode(errors="replace").decode()
    except ValueError:
        pass
    raise FictionetError(f'"{url}" is not a web address. Write it like https://en.wikipedia.org/wiki/Paris.')
