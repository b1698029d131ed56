"""What to say of a decision that could not be saved."""

from review_assist.errors import ServerAwayError
from review_assist.failures import explain_failure


def explain_unsaved(what: str, error: BaseException) -> str:
    if isinstance(error, ServerAwayError):  # it may have arrived, and the answer been lost
        return f"{what} was not confirmed, because the server went away; do it again if it does not show."
    return f"{what} was not saved. {explain_failure(error)}"
