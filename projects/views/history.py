"""Conversations and builds."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from memory_site.lib import limits
from memory_site.lib.api.paging import page_of
from memory_site.lib.api.serializers import IdField, QuerySerializer, TextField
from memory_site.lib.forms import page_query
from memory_site.lib.types import Values
from projects.actions.history import delete_history
from projects.actor import Actor
from projects.history import around, last_messages
from projects.models import Build
from projects.search.messages import search_messages
from projects.search.query import Question
from projects.views.access import project_page
from projects.visibility import visible_conversations

MAX_RESULTS = 30
SHOWN = 60


class Browse(QuerySerializer):
    q = TextField(limits.MAX_QUERY_LENGTH)
    conversation = TextField(default="")
    learner = TextField(default="")
    cursor = IdField()


class Reading(QuerySerializer):
    at = IdField()


@project_page
def conversations(request: HttpRequest, actor: Actor) -> HttpResponse:
    query = page_query(request, Browse)
    context: Values = {"query": query, "searching": query.get("q", "").strip()}
    if context["searching"]:
        context["hits"] = search_messages(
            actor, Question(query["q"]), MAX_RESULTS, query["conversation"], query["learner"]
        )
    else:
        rows = visible_conversations(actor).filter(learner=query["learner"])
        context["conversations"], context["cursor"] = page_of(rows, cursor=query.get("cursor"), order="newest")
    return render(request, "history/conversations.html", context)


@project_page
def transcript(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    """Show the end of a conversation, or the part around one message."""
    conversation = get_object_or_404(visible_conversations(actor), pk=pk)
    if at := page_query(request, Reading).get("at"):
        shown = around(
            conversation, get_object_or_404(conversation.messages, pk=at), before=SHOWN // 2, after=SHOWN // 2
        )
    else:
        shown = last_messages(conversation.messages, SHOWN)
    context = {
        "conversation": conversation,
        "shown": shown,
        "at": at,
        "has_earlier": shown and around(conversation, shown[0], before=1, after=0),
        "has_later": shown and around(conversation, shown[-1], before=0, after=2)[1:],
    }
    return render(request, "history/transcript.html", context)


@project_page
@require_POST
def delete_conversation(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    get_object_or_404(visible_conversations(actor), pk=pk)
    delete_history(actor=actor, rows=actor.project.conversations.filter(pk=pk))
    messages.success(request, "Deleted the conversation.")
    return redirect("conversations", actor.project.slug)


@project_page
def builds(request: HttpRequest, actor: Actor) -> HttpResponse:
    query = page_query(request, Browse)
    matching = Build.objects.filter(project=actor.project).matching(query.get("q", ""))
    rows, cursor = page_of(matching, cursor=query.get("cursor"), order="newest")
    return render(request, "history/builds.html", {"builds": rows, "cursor": cursor, "query": query})
