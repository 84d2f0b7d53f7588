"""The addresses of the pages."""

from django.contrib.auth.views import LogoutView
from django.urls import path

from shotcaller_web.pages import entrance, workspace

urlpatterns = [
    path("", workspace.home, name="home"),
    path("sign-in/", entrance.SignIn.as_view(), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("setup/<secret>/", entrance.set_up, name="set-up"),
    path("join/<secret>/", entrance.join, name="join"),
    path("account/", workspace.account, name="account"),
    path("account/password/", entrance.ChangePassword.as_view(), name="password"),
    path("teams/<uuid:team_id>/", workspace.projects, name="projects"),
    path("teams/<uuid:team_id>/members/", workspace.members, name="members"),
    path("teams/<uuid:team_id>/integrations/", workspace.integrations, name="integrations"),
    path("projects/<uuid:project_id>/", workspace.project, name="project"),
    path("projects/<uuid:project_id>/models/", workspace.models, name="models"),
    path("edits/<uuid:edit_id>/", workspace.edit, name="edit"),
]
