"""The concepts that a project's learners share."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from learners.actions.concepts import merge_concepts, rename_concept
from learners.inputs import ConceptInputSerializer, MergeSerializer
from learners.models import Concept, ConceptState
from learners.views.records import Browse
from memory_site.lib.api.paging import page_of
from memory_site.lib.api.serializers import validated
from memory_site.lib.editing import must_not_overwrite
from memory_site.lib.errors import Conflict, Invalid
from memory_site.lib.forms import page_query
from projects.actor import Actor
from projects.tallies import counts_of
from projects.views.access import project_page


@project_page
def listing(request: HttpRequest, actor: Actor) -> HttpResponse:
    return _render(request, actor)


@project_page
@require_POST
def change(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    concept = get_object_or_404(actor.project.concepts, pk=pk)
    try:
        if "into" in request.POST:
            into = validated(MergeSerializer, {"into": request.POST["into"]})
            target = merge_concepts(actor=actor, concept=concept, **into)
            messages.success(request, f"Merged {concept.display_name} into {target.display_name}.")
        else:
            label = validated(ConceptInputSerializer, {"label": request.POST.get("label", "")})
            with actor.project.writing():
                concept.refresh_from_db()
                must_not_overwrite(concept.label, request.POST.get("shown"), label["label"])
                rename_concept(actor=actor, concept=concept, **label)
            messages.success(request, f"The concept {concept.key} is shown as {concept.display_name}.")
    except (Invalid, Conflict) as refusal:
        messages.error(request, f"{concept.display_name} was not changed. {refusal.message}")
        return _render(request, actor, refusal.status, refused=concept)
    return redirect("concepts", actor.project.slug)


def _render(request: HttpRequest, actor: Actor, status: int = 200, **extra: Concept) -> HttpResponse:
    current = actor.project.concepts.filter(merged_into=None).defer("ease").prefetch_related("aliases")
    page, cursor = page_of(current, cursor=page_query(request, Browse).get("cursor"))
    counts = counts_of(ConceptState, [actor.project], part__in=[concept.pk for concept in page])
    rows = [(concept, counts.get(str(concept.pk), 0)) for concept in page]
    return render(request, "learners/concepts.html", {"rows": rows, "cursor": cursor, **extra}, status=status)
