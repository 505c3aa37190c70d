"""Who answers a request: a built-in front end, else the site's own files, else a 404."""

from fictionet.messages import Response
from fictionet.web import plain
from fictionet.web.frontend import serving
from fictionet.web.visit import BadRequest, Visit

NOT_FOUND = "The page you asked for could not be found."


def route(visit: Visit) -> Response:
    try:
        for front_end in serving(visit.site):
            if response := front_end.handle(visit):
                return response
        return plain.handle(visit) or error(visit, 404, NOT_FOUND)
    except BadRequest as problem:
        visit.refusal = problem.message
        return error(visit, problem.status, problem.message)


def error(visit: Visit, status: int, message: str) -> Response:
    """An error in the style of the site or service that was asked."""
    visit.results.clear()
    visit.exposures.clear()
    visit.shown.clear()
    shape = next((front_end.error for front_end in serving(visit.site) if front_end.error), plain.error)
    try:
        return shape(visit, status, message)
    except BadRequest:  # the shape looked at parameters that cannot be read
        return plain.error(visit, status, message)
