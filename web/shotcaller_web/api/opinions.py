"""Comments and approvals."""

from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.mixins import DestroyModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from shotcaller.timeline.fields import LONGEST_RECORDING_SECONDS
from shotcaller.timeline.rates import HIGHEST_RATE
from shotcaller_web.accounts.models import Role
from shotcaller_web.api.base import ByEdit, Form, Rows, View, valid
from shotcaller_web.api.edits import VersionSerializer
from shotcaller_web.api.review import OfVersion
from shotcaller_web.edits.models import Edit
from shotcaller_web.refusals import RefusalError
from shotcaller_web.review.models import LONGEST_COMMENT, MOST_COMMENTS, Approval, Comment


class CommentSerializer(serializers.ModelSerializer[Comment]):
    author_name = serializers.CharField(source="author.name", allow_null=True)

    class Meta:
        model = Comment
        fields = [
            *("id", "edit", "version", "frame", "text", "resolved"),
            *("author", "author_name", "created_at"),
        ]


class NewCommentSerializer(Form):
    edit = serializers.UUIDField()
    frame = serializers.IntegerField(
        min_value=0,
        max_value=LONGEST_RECORDING_SECONDS * int(HIGHEST_RATE),
        help_text="Of the recording.",
    )
    text = serializers.CharField(max_length=LONGEST_COMMENT)
    version = serializers.IntegerField(
        min_value=1, required=False, help_text="Default: the latest."
    )


class ResolutionSerializer(Form):
    resolved = serializers.BooleanField()


class Comments(Rows[Comment], DestroyModelMixin):
    """Anyone who can watch an edit can comment on it, and resolve or delete their own comments."""

    queryset = Comment.objects.select_related("author")
    serializer_class = CommentSerializer
    filters = ByEdit

    def get_object(self) -> Comment:
        comment = self.access.get(self.get_queryset(), id=self.kwargs["id"])
        if comment.author_id != self.access.user_id:
            self.access.require(comment.team_id, Role.EDITOR)
        return comment

    @extend_schema(request=NewCommentSerializer)
    def create(self, request: Request) -> Response:
        """Comment on a frame."""
        given = valid(NewCommentSerializer, request.data)
        edit = self.edit(given.pop("edit"))
        latest = edit.versions.count()
        if given.setdefault("version", latest) > latest:
            raise serializers.ValidationError({"version": f"The latest is {latest}."})
        if edit.comments.count() >= MOST_COMMENTS:
            raise RefusalError(f"The edit is at its limit of {MOST_COMMENTS} comments.")
        comment = edit.comments.create(team_id=edit.team_id, author_id=self.access.user_id, **given)
        return self.answer(comment, 201)

    @extend_schema(request=ResolutionSerializer)
    def partial_update(self, request: Request, id: UUID) -> Response:
        """Resolve a comment, or open it again."""
        return self.updated(ResolutionSerializer)


class ApprovalSerializer(serializers.ModelSerializer[Approval]):
    version = serializers.IntegerField(source="version.number")
    user_name = serializers.CharField(source="user.name")

    class Meta:
        model = Approval
        fields = ["version", "user", "user_name", "created_at"]


class ApprovalView(OfVersion):
    @extend_schema(request=None, responses=ApprovalSerializer)
    @transaction.atomic
    def post(self, request: Request, id: UUID, number: int) -> Response:
        """Approve a version."""
        version = self.version(Role.EDITOR)
        mine, _ = version.approvals.get_or_create(
            team_id=version.team_id, user_id=self.access.user_id
        )
        return Response(ApprovalSerializer(mine).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: UUID, number: int) -> Response:
        """Withdraw your approval."""
        self.version(Role.EDITOR).approvals.filter(user_id=self.access.user_id).delete()
        return Response(status=204)


class ActivitySerializer(Form):
    latest = VersionSerializer()
    comments = CommentSerializer(many=True, help_text="In order of frame.")
    approvals = ApprovalSerializer(many=True)


class Activity(View):
    @extend_schema(responses=ActivitySerializer)
    def get(self, request: Request, id: UUID) -> Response:
        """How the review of an edit stands. Poll it to see what others do."""
        edits: QuerySet[Edit] = Edit.objects.select_related("latest__created_by").defer(
            "latest__plan"
        )
        edit = self.access.get(edits, id=id)
        approvals = Approval.objects.filter(version__edit=edit).select_related("user", "version")
        found = {
            "latest": edit.latest,
            "comments": edit.comments.select_related("author").order_by("frame", "created_at"),
            "approvals": approvals.defer("version__plan").order_by("created_at"),
        }
        return Response(ActivitySerializer(found, context={"request": request}).data)
