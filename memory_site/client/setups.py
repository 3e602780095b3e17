"""How each coding agent is told about an MCP server. None of these files ever holds a key."""

import json
from collections.abc import Mapping
from dataclasses import dataclass

NAME = "memory-site"


@dataclass(frozen=True)
class Tool:
    title: str
    file: str
    variable: str = ""  # how its JSON refers to an environment variable

    def over_stdio(self, command: str, url: str, project: str) -> Mapping[str, object]:
        server = {"command": command, "args": ["mcp"], "env": {"MEMORY_SITE_URL": url, "MEMORY_SITE_PROJECT": project}}
        return {"type": "stdio", **server} if self.variable else server

    def over_http(self, url: str) -> dict[str, object]:
        if not self.variable:
            return {"url": f"{url}/mcp", "bearer_token_env_var": "MEMORY_SITE_KEY"}
        return {"type": "http", "url": f"{url}/mcp", "headers": {"Authorization": f"Bearer {self.variable}"}}

    def text(self, server: Mapping[str, object]) -> str:
        if self.variable:
            return json.dumps({"mcpServers": {NAME: server}}, indent=2) + "\n"
        return f"[mcp_servers.{NAME}]\n" + "".join(f"{name} = {_toml(value)}\n" for name, value in server.items())


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{name} = {_toml(item)}" for name, item in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False)


TOOLS = {
    "claude": Tool("Claude Code", ".mcp.json", "${MEMORY_SITE_KEY}"),
    "cursor": Tool("Cursor", ".cursor/mcp.json", "${env:MEMORY_SITE_KEY}"),
    "codex": Tool("Codex", ".codex/config.toml"),
}
