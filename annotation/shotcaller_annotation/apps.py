"""The Django app."""

from django.apps import AppConfig


class Annotation(AppConfig):
    name = "shotcaller_annotation"
    label = "annotation"
