"""Joining a campaign by its link."""

import unicodedata

from django.db import transaction
from django.db.models import Q
from django.http import Http404

from shotcaller_annotation.models import Annotator, Campaign
from shotcaller_web.accounts.secrets import digest_of, new_secret
from shotcaller_web.accounts.teams import lock_team
from shotcaller_web.refusals import RefusalError

MOST_ANNOTATORS = 10_000


def campaign_by_link(secret: str) -> Campaign:
    links = Q(annotator_secret=secret) | Q(checker_secret=secret)
    if not secret.isprintable() or not (campaign := Campaign.objects.filter(links).first()):
        raise Http404
    return campaign


@transaction.atomic
def join(secret: str, worker: str) -> str:
    """Gives their token. A worker id is no secret, so knowing one opens nobody's work."""
    campaign = campaign_by_link(secret)
    lock_team(campaign.team_id)
    is_checker, token = secret == campaign.checker_secret, new_secret("sa_")
    key = unicodedata.normalize("NFKC", worker).casefold()[:400]
    known = campaign.annotators.filter(worker_key=key).first()
    if known and (known.digest or known.is_checker != is_checker):
        raise RefusalError(
            "This id has already joined. Carry on in the browser that you began in, "
            "or ask the campaign's owner to let you in again."
        )
    if not known and campaign.annotators.count() >= MOST_ANNOTATORS:
        raise RefusalError(f"The campaign is at its limit of {MOST_ANNOTATORS} people.")
    annotator = known or Annotator(
        team_id=campaign.team_id,
        campaign=campaign,
        worker=worker,
        worker_key=key,
        is_checker=is_checker,
    )
    annotator.digest = digest_of(token)
    annotator.save()
    return token


def annotator_by_token(token: str) -> Annotator | None:
    return Annotator.objects.select_related("campaign").filter(digest=digest_of(token)).first()


def readmit(annotator: Annotator) -> None:
    """Their token stops working, and the next to join with their id takes up their work."""
    Annotator.objects.filter(id=annotator.id).update(digest=None)
