"""The addresses of the room and of links. The API's are in `api/urls.py`."""

from django.urls import path

from shotcaller_web.review import views

urlpatterns = [
    path("edits/<uuid:edit_id>/review/", views.room, name="review"),
    path("shared/<secret>/", views.shared, name="shared"),
    path("shared/<secret>/video", views.shared_video),
    path("shared/<secret>/room/", views.shared_room),
    path("shared/<secret>/evidence/", views.shared_evidence),
    path("shared/<secret>/proxy/<uuid:footage_id>", views.shared_proxy),
]
