"""The ways in: the first account, an invitation, signing in, and passwords."""

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordChangeForm
from django.contrib.auth.views import LoginView, PasswordChangeView
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.views.decorators.cache import never_cache

from shotcaller_web.accounts import people
from shotcaller_web.accounts.models import User
from shotcaller_web.pages.forms import AccountForm, SetUpForm, SignInForm
from shotcaller_web.pages.shell import user_of

BACKEND = "django.contrib.auth.backends.ModelBackend"


class SignIn(LoginView):
    form_class = SignInForm
    template_name = "pages/sign_in.html"
    redirect_authenticated_user = True
    extra_context = {"has_users": lambda: User.objects.exists()}


class ChangePassword(PasswordChangeView):
    template_name = "pages/password.html"
    success_url = reverse_lazy("account")

    def form_valid(self, form: PasswordChangeForm) -> HttpResponse:
        messages.success(self.request, "Your password is changed. Other browsers are signed out.")
        return super().form_valid(form)


@login_not_required
@never_cache
def set_up(request: HttpRequest, secret: str) -> HttpResponse:
    people.check_setup(secret)
    form = SetUpForm(request.POST or None)
    if form.is_valid():
        with form.showing_refusals():
            user = people.create_first_user(secret, *form.account, form.cleaned_data["team_name"])
            login(request, user, BACKEND)
            return redirect("home")
    return render(request, "pages/set_up.html", {"form": form})


@login_not_required
@never_cache
def join(request: HttpRequest, secret: str) -> HttpResponse:
    try:
        invitation = people.find_invitation(secret)
    except Http404:
        return render(request, "pages/spent_invitation.html", status=404)
    form = AccountForm(request.POST or None)
    if request.method == "POST" and request.user.is_authenticated:
        return redirect("projects", people.accept_invitation(secret, user_of(request)).team_id)
    if form.is_valid():
        with form.showing_refusals():
            member = people.accept_invitation(secret, people.new_user(*form.account))
            login(request, member.user, BACKEND)
            return redirect("projects", member.team_id)
    return render(request, "pages/join.html", {"form": form, "invitation": invitation})
