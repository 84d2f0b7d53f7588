"""Teams and their members. A team always has an owner."""

from uuid import UUID

from django.db import transaction

from shotcaller_web.accounts.models import Membership, Role, Team, User
from shotcaller_web.refusals import RefusalError


@transaction.atomic
def create_team(name: str, owner: User) -> Team:
    team = Team(name=name.strip())
    team.full_clean()
    team.save()
    Membership.objects.create(team=team, user=owner, role=Role.OWNER)
    return team


def lock_team(team_id: UUID) -> None:
    """Until the transaction ends, so that one at a time checks a rule about the whole team."""
    Team.objects.select_for_update(no_key=True).filter(id=team_id).first()


@transaction.atomic
def change_role(member: Membership, role: str) -> None:
    if role != Role.OWNER:
        _keep_an_owner(member)
    member.role = role
    member.save(update_fields=["role"])


@transaction.atomic
def remove_member(member: Membership) -> None:
    """Their tokens and their unused invitations go with them."""
    _keep_an_owner(member)
    member.delete()


def _keep_an_owner(member: Membership) -> None:
    lock_team(member.team_id)
    owners = Membership.objects.filter(team_id=member.team_id, role=Role.OWNER)
    if not owners.exclude(id=member.id).exists():
        raise RefusalError("A team needs an owner. Make someone else one first.")
