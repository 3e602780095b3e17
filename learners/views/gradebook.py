"""Importing a gradebook in the browser."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from learners.forms import GradebookForm
from learners.gradebook.importing import Options, import_gradebook, read_gradebook
from learners.gradebook.table import MAX_BYTES
from memory_site.lib.forms import refusals_shown_on
from projects.actor import Actor
from projects.views.access import posted, project_page


@project_page
def upload(request: HttpRequest, actor: Actor) -> HttpResponse:
    actor.must_review()
    form, book = GradebookForm(posted(request), request.FILES or None), None
    if form.is_valid():
        with refusals_shown_on(form):
            raw = form.cleaned_data.pop("file").read(MAX_BYTES + 1)
            book = read_gradebook(actor, raw, Options(**form.cleaned_data))
            if "import" in request.POST and not book.errors:
                added = import_gradebook(actor=actor, book=book)
                messages.success(
                    request, f"Recorded {added:,} answers; {len(book.attempts) - added:,} were there already."
                )
                return redirect("learners", actor.project.slug)
    return render(request, "learners/gradebook.html", {"form": form, "book": book})
