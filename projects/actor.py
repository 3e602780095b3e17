"""Who is acting on a project, and what they may do."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Self

from memory_site.lib.errors import Forbidden, NotFound
from projects.models import Key, Member, Project, Role

AGENT = "agent"


@dataclass(frozen=True)
class Actor:
    project: Project
    # Such as `user:ana` or `agent:forge`. Rows keep this text, so history outlives accounts and keys.
    identity: str
    role: str
    key: Key | None = None
    groups: tuple[str, ...] = ()  # if any, the only groups of learners that they see
    read_only: bool = False
    backdated_to: datetime | None = None  # the time that the log gives their actions, for the sample's history

    @classmethod
    def of_member(cls, member: Member, key: Key | None = None) -> Self:
        return cls(member.project, f"user:{member.user.username}", member.role, key, tuple(member.groups))

    @classmethod
    def of_key(cls, key: Key) -> Self:
        if key.member is None:
            return cls(key.project, f"agent:{key.agent}", AGENT, key)
        key.member.project = key.project
        return cls.of_member(key.member, key)

    @classmethod
    def of_user(cls, user: Any, **project: object) -> Self:
        """Return the user as an actor in one project. Outsiders cannot tell that it exists."""
        lookup = {f"project__{name}": value for name, value in project.items()}
        member = Member.objects.select_related("project").filter(user=user, **lookup).first()
        if member is None:
            raise NotFound()
        member.user = user
        return cls.of_member(member)

    @classmethod
    def operator(cls, project: Project, name: str = "operator") -> Self:
        """Return the actor for whoever runs commands on the server, or a superuser managing access in the admin."""
        return cls(project, f"system:{name}", Role.OWNER)

    def as_agent(self) -> Self:
        """Return the actor for a member's key in an agent's hands. No real agent can have this name."""
        if self.is_agent:
            return self
        return replace(self, identity=f"agent:{self.name} (agent)", role=AGENT, read_only=self.role == Role.VIEWER)

    @property
    def can_write(self) -> bool:
        return (self.is_agent or self.can_review) and not self.read_only

    @property
    def name(self) -> str:
        return name_of(self.identity)

    @property
    def key_holder(self) -> str:
        """Return the identity behind the key, which differs when a member's key acts as an agent."""
        return self.of_key(self.key).identity if self.key else self.identity

    @property
    def learner(self) -> str:
        """Return the one learner that a limited key can reach."""
        return self.key.learner if self.key else ""

    @property
    def is_agent(self) -> bool:
        return self.role == AGENT

    @property
    def is_operator(self) -> bool:
        return self.identity.startswith("system:")

    @property
    def can_review(self) -> bool:
        return self.role in (Role.REVIEWER, Role.OWNER)

    @property
    def is_owner(self) -> bool:
        return self.role == Role.OWNER

    def must_be_person(self) -> None:
        self._require(not self.is_agent, "a member of the project")

    def must_write(self) -> None:
        self._require(self.can_write, "an agent key or the reviewer role")

    def must_review(self) -> None:
        self._require(self.can_review, "the reviewer role")

    def must_own(self) -> None:
        self._require(self.is_owner, "the owner role")

    def _require(self, allowed: bool, need: str) -> None:
        if not allowed:
            raise Forbidden(f"This needs {need}; your role is {Role.VIEWER if self.read_only else self.role}.")


def name_of(identity: str) -> str:
    return identity.partition(":")[2]
