from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from memory_site.lib import limits
from projects.models.project import Project

MAX_WORDS = 10


class BuildQuerySet(models.QuerySet["Build"]):
    def matching(self, words: str) -> "BuildQuerySet":
        """Keep the builds that have each word in their model or stack, or as their outcome."""
        passed, failed = Q(failed=0, tasks__gt=0, passed=F("tasks")), Q(failed__gt=0)
        outcomes = {"passed": passed, "failed": failed, "incomplete": ~passed & ~failed}
        builds = self
        for word in words.split()[:MAX_WORDS]:
            builds = builds.filter(
                Q(model__icontains=word) | Q(stack__icontains=word) | outcomes.get(word.lower(), Q())
            )
        return builds


class Build(models.Model):
    OUTCOMES = ["passed", "failed", "incomplete"]
    tallied_by = ()

    project = models.ForeignKey(Project, models.CASCADE, related_name="builds")
    model = models.CharField(max_length=limits.MAX_NAME_LENGTH)
    tasks = models.PositiveIntegerField()
    passed = models.PositiveIntegerField()
    failed = models.PositiveIntegerField(default=0)
    stack = models.CharField(max_length=limits.MAX_NAME_LENGTH, blank=True)
    duration = models.FloatField(null=True, blank=True, help_text="In seconds.")
    created_at = models.DateTimeField(default=timezone.now)

    objects = BuildQuerySet.as_manager()

    class Meta:
        constraints = [models.CheckConstraint(condition=Q(tasks__gte=F("passed") + F("failed")), name="build_adds_up")]

    def __str__(self) -> str:
        return f"build {self.pk}"

    @property
    def outcome(self) -> str:
        return "failed" if self.failed else "passed" if 0 < self.tasks == self.passed else "incomplete"

    @property
    def summary(self) -> str:
        outcome = {"failed": f"{self.failed} failed", "passed": "all passed"}.get(self.outcome, self.outcome)
        parts = [f"Build with {self.model}: {self.passed}/{self.tasks} tasks ({outcome})"]
        if self.stack:
            parts.append(f"stack: {self.stack}")
        if self.duration:
            parts.append(f"took {self.duration:.0f}s")
        return ", ".join(parts)
