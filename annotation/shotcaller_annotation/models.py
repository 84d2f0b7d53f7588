"""A campaign is cut into pieces, pieces are assigned to annotators, and labels are what is kept.

An answer is a list of marks, one for each frame of its piece: see `marks.py`.
"""

import secrets
from fractions import Fraction

from django.db import models
from django.db.models.signals import post_delete

from shotcaller_web.accounts.models import TeamRow
from shotcaller_web.accounts.secrets import new_secret
from shotcaller_web.edits.models import Version
from shotcaller_web.files.discarding import discard_folder_of
from shotcaller_web.footage.models import Footage
from shotcaller_web.jobs.models import Job
from shotcaller_web.projects.models import ProjectRow


class Chooses(models.TextChoices):
    """What the marks of a meeting name."""

    CAMERA = "camera"
    TARGET = "target"


class Campaign(ProjectRow):
    class Task(models.TextChoices):
        SALIENT = "salient"
        ATTENTION = "attention"
        PREFERENCE = "preference"

    class Known(models.TextChoices):
        GOLD = "gold"
        CHECK = "check"
        IGNORE = "ignore"

    name = models.CharField(max_length=200)
    task = models.CharField(max_length=16, choices=Task)
    domain = models.CharField(max_length=100, blank=True, help_text="Such as `skateboarding`.")
    instructions = models.TextField(max_length=5000, blank=True)
    chooses = models.CharField(max_length=16, choices=Chooses, default=Chooses.CAMERA)
    people_per_piece = models.PositiveSmallIntegerField(default=3)
    checks = models.PositiveSmallIntegerField(
        default=0, help_text="The checkers who see every piece. A dispute always gets one."
    )
    piece_seconds = models.PositiveSmallIntegerField(help_text="The longest that a piece lasts.")
    pieces_per_person = models.PositiveIntegerField(
        default=20, help_text="After this many, an annotator is given the completion code."
    )
    known_labels = models.CharField(
        max_length=16,
        choices=Known,
        default=Known.GOLD,
        help_text="What becomes of a piece that already has labels.",
    )
    completion_code = models.CharField(
        max_length=100, blank=True, help_text="One for everybody. Empty: each gets their own."
    )
    paused = models.BooleanField(default=False)
    annotator_secret = models.CharField(max_length=64, unique=True, default=new_secret)
    checker_secret = models.CharField(max_length=64, unique=True, default=new_secret)

    def __str__(self) -> str:
        return self.name


class Source(ProjectRow):
    """360° footage, a meeting's edit, or two edits to compare. Its folder holds its clips."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="sources")
    footage = models.ForeignKey(Footage, models.CASCADE, null=True, related_name="+")
    version = models.ForeignKey(Version, models.CASCADE, null=True, related_name="+")
    rival = models.ForeignKey(Version, models.CASCADE, null=True, related_name="+")
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="source")
    name = models.CharField(max_length=255)
    rival_name = models.CharField(max_length=255, blank=True)
    rate = models.CharField(max_length=32, help_text="Frames a second, as a fraction.")
    choices = models.JSONField(default=list, help_text="What a mark's number names in a meeting.")
    tiles = models.JSONField(default=list, help_text="Where each camera is in a meeting's clips.")

    @property
    def fps(self) -> float:
        return float(Fraction(self.rate))


class Piece(TeamRow):
    class State(models.TextChoices):
        OPEN = "open"
        DISPUTED = "disputed"
        CHECKING = "checking"
        ACCEPTED = "accepted"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="pieces")
    source = models.ForeignKey(Source, models.CASCADE, related_name="pieces")
    start = models.PositiveIntegerField(help_text="Its first frame.")
    end = models.PositiveIntegerField(help_text="The frame after its last.")
    uncertainty = models.FloatField(default=0, help_text="The model's, from 0 to 1.")
    state = models.CharField(max_length=16, choices=State, default=State.OPEN)
    gold = models.BooleanField(default=False, help_text="Its ruling tests the annotators.")
    agreement = models.FloatField(null=True, help_text="The share of its frames with a majority.")
    clips = models.JSONField(default=list, help_text="Storage keys.")
    clip_bytes = models.BigIntegerField(default=0)
    given = models.JSONField(null=True, help_text="Earlier labels, which checkers verify.")
    ruling = models.JSONField(null=True, help_text="The owner's marks, which outrank all others.")
    marks = models.JSONField(null=True, help_text="The best answer so far.")
    boxes = models.JSONField(default=list, help_text="The tracked objects: see `tracks.py`.")

    class Meta:
        indexes = [models.Index(fields=["campaign", "state", "-uncertainty"])]
        constraints = [
            models.UniqueConstraint(fields=["source", "start"], name="one_piece_a_start")
        ]

    @property
    def frame_count(self) -> int:
        return self.end - self.start


def new_code() -> str:
    """Without the letters and digits that look alike."""
    return "".join(secrets.choice("ACDEFHJKMNPRTWXY3479") for _ in range(10))


class Annotator(TeamRow):
    """One person in one campaign. They have no account."""

    class Standing(models.TextChoices):
        GOOD = "good"
        UNQUALIFIED = "unqualified"
        CARELESS = "careless"

    class Verdict(models.TextChoices):
        TRUSTED = "trusted"
        BARRED = "barred"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="annotators")
    worker = models.CharField(max_length=100, help_text="Their id on the crowd platform.")
    worker_key = models.CharField(max_length=400, help_text="The same, in one letter case.")
    is_checker = models.BooleanField(default=False)
    digest = models.CharField(max_length=64, unique=True, null=True, help_text="Of their token.")
    code = models.CharField(max_length=16, default=new_code)
    standing = models.CharField(max_length=16, choices=Standing, default=Standing.GOOD)
    verdict = models.CharField(
        max_length=16, choices=Verdict, blank=True, help_text="The owner's. It outranks `standing`."
    )
    agreement = models.FloatField(null=True, help_text="With the accepted answers, from 0 to 1.")
    gold_score = models.FloatField(null=True, help_text="The same, on gold pieces.")
    lag_seconds = models.FloatField(default=0.25, help_text="How late they react.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "worker_key"], name="one_of_a_worker")
        ]

    @property
    def counts(self) -> bool:
        """Whether they are given work, and their answers a vote."""
        if self.verdict:
            return self.verdict == self.Verdict.TRUSTED
        return self.standing == self.Standing.GOOD


class Assignment(TeamRow):
    class Purpose(models.TextChoices):
        QUALIFY = "qualify"
        GOLD = "gold"
        LABEL = "label"
        CHECK = "check"

    class State(models.TextChoices):
        HELD = "held"
        DONE = "done"
        RETURNED = "returned"
        ABANDONED = "abandoned"
        LATE = "late"

    HANDED_IN = (State.DONE, State.LATE)

    piece = models.ForeignKey(Piece, models.CASCADE, related_name="assignments")
    annotator = models.ForeignKey(Annotator, models.CASCADE, related_name="assignments")
    purpose = models.CharField(max_length=16, choices=Purpose)
    state = models.CharField(max_length=16, choices=State, default=State.HELD)
    seat = models.PositiveSmallIntegerField(
        null=True, help_text="Which of the piece's places it fills. Gold and lost ones fill none."
    )
    swapped = models.BooleanField(default=False, help_text="The rival edit is shown first.")
    touched_at = models.DateTimeField()
    seconds = models.FloatField(default=0, help_text="Spent working on it.")
    score = models.FloatField(null=True, help_text="Against the piece's answer, from 0 to 1.")
    evidence = models.FloatField(default=0, help_text="The share of its frames that were scored.")
    lag_costs = models.JSONField(null=True, help_text="How ill each reaction lag would fit it.")
    answer = models.JSONField(null=True, help_text="As it was sent. While held, a draft.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["piece", "annotator"], name="once_to_a_person"),
            models.UniqueConstraint(fields=["piece", "purpose", "seat"], name="one_in_a_seat"),
            models.UniqueConstraint(
                fields=["annotator"], condition=models.Q(state="held"), name="one_held_at_a_time"
            ),
        ]


class Label(ProjectRow):
    """Accepted marks, which outlive their campaign. Where two overlap, the later holds."""

    footage = models.ForeignKey(Footage, models.CASCADE, null=True, related_name="labels")
    version = models.ForeignKey(Version, models.CASCADE, null=True, related_name="labels")
    piece = models.OneToOneField(Piece, models.SET_NULL, null=True, related_name="label")
    domain = models.CharField(max_length=100, blank=True)
    chooses = models.CharField(max_length=16, choices=Chooses, default=Chooses.CAMERA)
    choices = models.JSONField(default=list, help_text="What a mark's number names in a meeting.")
    start = models.PositiveIntegerField()
    frames = models.PositiveIntegerField(help_text="How many of its frames have a mark.")
    marks = models.JSONField()


post_delete.connect(discard_folder_of, Source)
