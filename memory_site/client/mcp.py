"""The MCP tools. They act as an agent whatever key is behind them, so none can decide."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Literal

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from memory_site.client import Memory, MemorySiteError
from memory_site.client.learner import RecordKind

INSTRUCTIONS = (
    "Project memory that people have approved. Call `context` when you start a task and `find_fix` when you hit an"
    " error. What you propose is served only after a person approves it."
)
READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
WRITES = ToolAnnotations(destructive_hint=False, open_world_hint=False)
Answer = dict[str, Any]
Opener = Callable[[Context], Any]


def build_server(memory_for: Callable[[Context], Memory]) -> MCPServer:
    @contextmanager
    def opened(ctx: Context) -> Iterator[Memory]:
        try:
            yield memory_for(ctx)
        except MemorySiteError as error:
            raise ToolError(str(error)) from None

    # The tools never change, and a stream that waited for news of them would hold a server's thread for good.
    server = MCPServer("memory-site", instructions=INSTRUCTIONS, log_level="WARNING", subscriptions=False)
    for add_tools in (_memory_tools, _review_tools, _tutor_tools):
        add_tools(server, opened)
    return server


def _memory_tools(server: MCPServer, opened: Opener) -> None:
    @server.tool(annotations=READS)
    def recall(
        ctx: Context, query: str, kind: Literal["note", "snippet", "fix", "message"] | None = None, limit: int = 5
    ) -> Answer:
        """Search approved notes, snippets and fixes by meaning and by words. `message` searches unreviewed history."""
        with opened(ctx) as memory:
            found = memory.api.get("search/", q=query, kind=kind, limit=limit)
        return found | {"results": [_only(result, "kind id text score reviewed") for result in found["results"]]}

    @server.tool(annotations=READS, structured_output=False)
    def context(ctx: Context, query: str = "", max_tokens: int = 2_000) -> str:
        """Pinned notes, then the approved memory most relevant to your task, within a budget. Call it first."""
        with opened(ctx) as memory:
            return memory.context(query, max_tokens=max_tokens)["text"] or "Nothing approved applies."

    @server.tool(annotations=WRITES)
    def remember(
        ctx: Context,
        text: str,
        category: Literal["pattern", "preference", "solution", "convention"] | None = None,
        code: str | None = None,
        supersedes: int | None = None,
    ) -> Answer:
        """Propose one lasting fact in a sentence or two, or with `code`, a snippet that `text` describes.

        Give `supersedes` the id of a memory that this replaces. If `similar` shows it is known or was rejected, stop.
        """
        with opened(ctx) as memory:
            if code:
                return _proposal(memory.add_snippet(code, description=text, supersedes=supersedes))
            return _proposal(memory.remember(text, category=category, supersedes=supersedes))

    @server.tool(annotations=READS)
    def find_fix(ctx: Context, error: str) -> Answer:
        """The approved fix for an error with the same cause, or null. Pass the program's output as it is."""
        with opened(ctx) as memory:
            found = memory.api.post("fixes/match/", {"error": error})
        wanted = "id confidence reviewed error description original_code fixed_code worked failed"
        return found | {"match": found["match"] and _only(found["match"], wanted)}

    @server.tool(annotations=WRITES)
    def record_fix(ctx: Context, error: str, original_code: str, fixed_code: str, description: str = "") -> Answer:
        """Propose a fix that you have seen work, with the error and the code before and after."""
        with opened(ctx) as memory:
            return _proposal(memory.add_fix(error, original_code, fixed_code, description=description))

    @server.tool(annotations=WRITES)
    def report_fix(ctx: Context, id: int, worked: bool, comment: str = "") -> Answer:
        """Say whether a fix from `find_fix` worked."""
        with opened(ctx) as memory:
            return _only(memory.report(id, worked, comment=comment), "id worked failed")


def _review_tools(server: MCPServer, opened: Opener) -> None:
    @server.tool(annotations=WRITES)
    def submit_for_review(
        ctx: Context, key: str, prompt: str, response: str, file_path: str = "", final_code: str | None = None
    ) -> Answer:
        """Put what you generated before a person. The same `key` and `file_path` revise it or answer a draft."""
        with opened(ctx) as memory:
            chunk = memory.reviews.submit(key, prompt, response, file_path=file_path, final_code=final_code)
        return _only(chunk, "id status revision comment redacted")

    @server.tool(annotations=READS)
    def check_review(ctx: Context, id: int) -> Answer:
        """A chunk's status, with the reviewer's comment and any edit. Once it is approved, use this text.

        If `replaced` is true, another agent's answer has taken the place of yours.
        """
        with opened(ctx) as memory:
            return _only(memory.reviews.get(id), "id status revision replaced comment response final_code")

    @server.tool(annotations=READS)
    def list_requests(ctx: Context, limit: int = 20) -> Answer:
        """Drafts that need an answer, and your work that needs changes. Answer with `submit_for_review`."""
        wanted = "id kind key file_path prompt response comment"
        with opened(ctx) as memory:
            return {
                status: [
                    _only(chunk, wanted) for chunk in memory.api.get("chunks/", status=status, limit=limit)["results"]
                ]
                for status in ("draft", "changes_requested")
            }


def _tutor_tools(server: MCPServer, opened: Opener) -> None:
    @server.tool(annotations=READS, structured_output=False)
    def read_learner(ctx: Context, learner: str, query: str = "", max_tokens: int = 2_000) -> str:
        """What is known of a student, most relevant to the query first: levels, what is due, questions, episodes."""
        with opened(ctx) as memory:
            return memory.learner(learner).context(query, max_tokens=max_tokens)["text"] or "Nothing is known yet."

    @server.tool(annotations=WRITES)
    def record_learner(ctx: Context, learner: str, kind: RecordKind, fields: dict[str, Any]) -> Answer:
        """Record something about a student. The usual `fields` for each kind:

        attempts: concept, correct, item. episodes: type (breakthrough, struggle, insight, question, connection,
        misconception, emotional, metacognitive), content, importance (0 to 1). concept-states: concept, level,
        add_struggle. sessions: session_id, narrative_summary. threads: topic, question. definitions: term, definition.
        """
        with opened(ctx) as memory:
            return _only(memory.learner(learner).record(kind, **fields), "id predicted standing redacted")


def _proposal(stored: Mapping[str, object]) -> Answer:
    return _only(stored, "id status chunk reason similar redacted")


def _only(row: Mapping[str, object], names: str) -> Answer:
    """Keep only the named fields, as every field costs the agent tokens."""
    return {name: row[name] for name in names.split() if name in row}
