"""The forms that lead to an account. The rules are in `accounts.people`."""

from collections.abc import Iterator
from contextlib import contextmanager

from django import forms
from django.contrib.auth.forms import AuthenticationForm
from django.core.exceptions import ValidationError


class SignInForm(AuthenticationForm):
    username = forms.CharField(
        label="Email",
        max_length=254,
        widget=forms.EmailInput({"autofocus": True, "autocomplete": "username"}),
    )
    error_messages = AuthenticationForm.error_messages | {
        "invalid_login": "That email and password do not match an account."
    }


class AccountForm(forms.Form):
    name = forms.CharField(
        label="Your name",
        max_length=100,
        widget=forms.TextInput({"autofocus": True, "autocomplete": "name"}),
    )
    email = forms.EmailField(max_length=254, widget=forms.EmailInput({"autocomplete": "username"}))
    password = forms.CharField(
        strip=False,
        help_text="At least 10 characters.",
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    password_again = forms.CharField(
        strip=False, widget=forms.PasswordInput({"autocomplete": "new-password"})
    )

    def clean_password_again(self) -> None:
        if self.cleaned_data["password_again"] != self.data.get("password"):
            raise ValidationError("The two passwords differ.")

    @property
    def account(self) -> tuple[str, str, str]:
        return self.cleaned_data["email"], self.cleaned_data["name"], self.cleaned_data["password"]

    @contextmanager
    def showing_refusals(self) -> Iterator[None]:
        try:
            yield
        except ValidationError as error:
            # Only the password's validators name no field.
            self.add_error(None if hasattr(error, "error_dict") else "password", error)


class SetUpForm(AccountForm):
    team_name = forms.CharField(max_length=100, help_text="You can invite the others next.")
