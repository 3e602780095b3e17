"""What concerns every learner: concepts, and importing a gradebook."""

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from learners.actions.concepts import merge_concepts, rename_concept
from learners.forms import GradebookForm
from learners.gradebook.importing import Options, import_gradebook, read_gradebook
from learners.gradebook.table import MOST_BYTES
from learners.inputs import ConceptInputSerializer, MergeSerializer
from learners.models import ConceptState
from learners.views.records import Browse
from memory_site.lib.api.paging import page_of
from memory_site.lib.api.serializers import validated
from memory_site.lib.forms import page_query, refusals_shown_on
from projects.actor import Actor
from projects.views.access import posted, project_page


@project_page
def concepts(request: HttpRequest, actor: Actor) -> HttpResponse:
    current = actor.project.concepts.filter(merged_into=None).defer("ease").prefetch_related("aliases")
    page, cursor = page_of(current, cursor=page_query(request, Browse).get("cursor"))
    counts = dict(ConceptState.objects.filter(concept__in=page).values_list("concept").annotate(Count("id")))
    rows = [(concept, counts.get(concept.pk, 0)) for concept in page]
    return render(request, "learners/concepts.html", {"rows": rows, "cursor": cursor})


@project_page
@require_POST
def change_concept(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    concept = get_object_or_404(actor.project.concepts, pk=pk)
    if "into" in request.POST:
        target = merge_concepts(
            actor=actor, concept=concept, **validated(MergeSerializer, {"into": request.POST["into"]})
        )
        messages.success(request, f"Merged {concept.display_name} into {target.display_name}.")
    else:
        rename_concept(
            actor=actor, concept=concept, **validated(ConceptInputSerializer, {"label": request.POST.get("label", "")})
        )
    return redirect("concepts", actor.project.slug)


@project_page
def gradebook(request: HttpRequest, actor: Actor) -> HttpResponse:
    actor.must_review()
    form, book = GradebookForm(posted(request), request.FILES or None), None
    if form.is_valid():
        with refusals_shown_on(form):
            raw = form.cleaned_data.pop("file").read(MOST_BYTES + 1)
            book = read_gradebook(actor, raw, Options(**form.cleaned_data))
            if "import" in request.POST and not book.errors:
                added = import_gradebook(actor=actor, book=book)
                messages.success(
                    request, f"Recorded {added:,} answers; {len(book.attempts) - added:,} were there already."
                )
                return redirect("learners", actor.project.slug)
    return render(request, "learners/gradebook.html", {"form": form, "book": book})
