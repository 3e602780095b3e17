import uuid

import django.db.models.deletion
import django.db.models.expressions
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "__first__"),
    ]

    operations = [
        migrations.CreateModel(
            name="Project",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("slug", models.SlugField(max_length=64, unique=True)),
                ("name", models.CharField(max_length=200)),
                (
                    "review_policy",
                    models.CharField(
                        choices=[
                            ("required", "Required: serve only what a person approved"),
                            ("optional", "Optional: serve proposals at once, marked unreviewed"),
                        ],
                        default="required",
                        max_length=10,
                    ),
                ),
                ("quorum", models.PositiveSmallIntegerField(default=1, help_text="How many people must approve.")),
                ("redact", models.BooleanField(default=True, verbose_name="redact credentials")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("chain_id", models.UUIDField(default=uuid.uuid4, editable=False)),
                ("event_count", models.BigIntegerField(default=0, editable=False)),
                ("event_hash", models.CharField(editable=False, max_length=64)),
                ("version", models.BigIntegerField(default=0, editable=False)),
                ("epoch", models.BigIntegerField(default=0, editable=False)),
                (
                    "shared",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="readers",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("review_policy__in", ["required", "optional"])),
                        name="project_review_policy_known",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Conversation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                ("learner", models.CharField(blank=True, max_length=200)),
                ("message_count", models.IntegerField(default=0)),
                ("version", models.BigIntegerField(default=0)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="conversations",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["project", "learner", "version"], name="conversation_by_activity")],
                "constraints": [
                    models.UniqueConstraint(fields=("project", "name", "learner"), name="conversation_name")
                ],
            },
        ),
        migrations.CreateModel(
            name="Memory",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.BigIntegerField(default=0, editable=False)),
                ("vector", models.BinaryField(null=True)),
                ("vector_model", models.TextField(blank=True, editable=False)),
                ("uid", models.UUIDField(default=uuid.uuid4, editable=False)),
                (
                    "kind",
                    models.CharField(
                        choices=[("note", "Note"), ("snippet", "Snippet"), ("fix", "Fix")],
                        editable=False,
                        max_length=10,
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("pending", "Pending"),
                            ("approved", "Approved"),
                            ("changes_requested", "Changes Requested"),
                            ("rejected", "Rejected"),
                            ("revoked", "Revoked"),
                            ("superseded", "Superseded"),
                        ],
                        default="pending",
                        editable=False,
                        max_length=20,
                    ),
                ),
                ("text", models.TextField(blank=True)),
                (
                    "category",
                    models.CharField(
                        choices=[
                            ("pattern", "Pattern"),
                            ("preference", "Preference"),
                            ("solution", "Solution"),
                            ("convention", "Convention"),
                        ],
                        default="pattern",
                        max_length=12,
                    ),
                ),
                ("pinned", models.BooleanField(default=False)),
                ("description", models.TextField(blank=True)),
                ("language", models.CharField(blank=True, max_length=40)),
                ("code", models.TextField(blank=True)),
                ("tags", models.JSONField(blank=True, default=list)),
                ("context", models.TextField(blank=True)),
                ("error", models.TextField(blank=True)),
                ("original_code", models.TextField(blank=True)),
                ("fixed_code", models.TextField(blank=True)),
                ("expires_at", models.DateTimeField(blank=True, null=True)),
                ("supersedes", models.UUIDField(editable=False, null=True)),
                ("superseded_by", models.UUIDField(editable=False, null=True)),
                ("worked", models.IntegerField(default=0, editable=False)),
                ("failed", models.IntegerField(default=0, editable=False)),
                ("failures_in_a_row", models.IntegerField(default=0, editable=False)),
                ("proposed_by", models.CharField(editable=False, max_length=200)),
                ("approved_by", models.CharField(blank=True, editable=False, max_length=200)),
                ("approved_at", models.DateTimeField(editable=False, null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, to="projects.project"
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "memories",
                "indexes": [
                    models.Index(fields=["project", "version"], name="memory_changes"),
                    models.Index(fields=["project", "kind", "status", "id"], name="memory_by_status"),
                    models.Index(fields=["project", "id"], name="memory_in_order"),
                    models.Index(fields=["project", "kind", "id"], name="memory_by_kind"),
                    models.Index(fields=["kind", "id"], name="memory_in_admin"),
                    models.Index(
                        condition=models.Q(("supersedes__isnull", False)),
                        fields=["project", "supersedes"],
                        name="memory_replacing",
                    ),
                    models.Index(
                        condition=models.Q(("pinned", True)), fields=["project", "kind", "id"], name="memory_pinned"
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("project", "uid"), name="memory_uid"),
                    models.CheckConstraint(
                        condition=models.Q(("kind__in", ["note", "snippet", "fix"])), name="memory_kind_known"
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            (
                                "status__in",
                                ["pending", "approved", "changes_requested", "rejected", "revoked", "superseded"],
                            )
                        ),
                        name="memory_status_known",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("category__in", ["pattern", "preference", "solution", "convention"])),
                        name="memory_category_known",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Fix",
            fields=[],
            options={
                "verbose_name_plural": "fixes",
                "proxy": True,
            },
            bases=("projects.memory",),
        ),
        migrations.CreateModel(
            name="Note",
            fields=[],
            options={
                "proxy": True,
            },
            bases=("projects.memory",),
        ),
        migrations.CreateModel(
            name="Snippet",
            fields=[],
            options={
                "proxy": True,
            },
            bases=("projects.memory",),
        ),
        migrations.CreateModel(
            name="Message",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.BigIntegerField(default=0, editable=False)),
                ("vector", models.BinaryField(null=True)),
                ("vector_model", models.TextField(blank=True, editable=False)),
                ("role", models.CharField(max_length=40)),
                ("speaker", models.CharField(blank=True, max_length=200)),
                ("content", models.TextField(blank=True)),
                ("metadata", models.JSONField(blank=True, null=True)),
                ("build_result", models.JSONField(blank=True, null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "conversation",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="messages",
                        to="projects.conversation",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, to="projects.project"
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["project", "version"], name="message_changes"),
                    models.Index(fields=["project", "id"], name="message_in_order"),
                    models.Index(fields=["conversation", "created_at", "id"], name="message_by_time"),
                ],
            },
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "role",
                    models.CharField(
                        choices=[("viewer", "Viewer"), ("reviewer", "Reviewer"), ("owner", "Owner")],
                        default="reviewer",
                        max_length=10,
                    ),
                ),
                (
                    "groups",
                    models.JSONField(
                        blank=True, default=list, help_text="If any, the only groups of learners they see."
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="members", to="projects.project"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("project", "user"), name="member_once"),
                    models.CheckConstraint(
                        condition=models.Q(("role__in", ["viewer", "reviewer", "owner"])), name="member_role_known"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Key",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("agent", models.CharField(blank=True, max_length=100)),
                (
                    "learner",
                    models.CharField(
                        blank=True, help_text="If set, all that an agent's key can reach.", max_length=200
                    ),
                ),
                ("prefix", models.CharField(editable=False, max_length=16)),
                ("digest", models.CharField(editable=False, max_length=64, unique=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("expires_at", models.DateTimeField(blank=True, null=True)),
                ("revoked_at", models.DateTimeField(editable=False, null=True)),
                (
                    "member",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="keys",
                        to="projects.member",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="keys", to="projects.project"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("member", None), ("agent", ""), _connector="XOR"),
                        name="key_has_one_holder",
                        violation_error_message="A key belongs to a member or to an agent.",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="ImportedRow",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=64)),
                ("digest", models.CharField(max_length=64)),
                ("table", models.CharField(blank=True, max_length=40)),
                ("target", models.BigIntegerField(null=True)),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="imported_rows",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("project", "key"), name="imported_row_key")],
            },
        ),
        migrations.CreateModel(
            name="ClientState",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("holder", models.CharField(max_length=200)),
                ("key", models.CharField(max_length=200)),
                ("value", models.JSONField(blank=True, null=True)),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="state",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("project", "holder", "key"), name="client_state_key")],
            },
        ),
        migrations.CreateModel(
            name="Build",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("model", models.CharField(max_length=200)),
                ("tasks", models.PositiveIntegerField()),
                ("passed", models.PositiveIntegerField()),
                ("failed", models.PositiveIntegerField(default=0)),
                ("stack", models.CharField(blank=True, max_length=200)),
                ("duration", models.FloatField(blank=True, help_text="In seconds.", null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="builds", to="projects.project"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            (
                                "tasks__gte",
                                django.db.models.expressions.CombinedExpression(
                                    models.F("passed"), "+", models.F("failed")
                                ),
                            )
                        ),
                        name="build_adds_up",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Receipt",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=64)),
                ("request", models.CharField(max_length=64)),
                ("status", models.PositiveSmallIntegerField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("answer", models.TextField(null=True)),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="receipts",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["project", "created_at"], name="receipt_by_age")],
                "constraints": [models.UniqueConstraint(fields=("project", "key"), name="receipt_key")],
            },
        ),
        migrations.CreateModel(
            name="Report",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("reporter", models.CharField(max_length=200)),
                ("worked", models.BooleanField()),
                ("comment", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "memory",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="reports", to="projects.memory"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("source", models.TextField()),
                ("part", models.TextField()),
                ("subpart", models.TextField()),
                ("count", models.BigIntegerField()),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tallies",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "tallies",
                "constraints": [
                    models.UniqueConstraint(fields=("project", "source", "part", "subpart"), name="tally_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="WorkflowNode",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("workflow", models.CharField(max_length=200)),
                ("node", models.CharField(max_length=200)),
                ("type", models.CharField(blank=True, max_length=200)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("pending", "Pending"),
                            ("running", "Running"),
                            ("completed", "Completed"),
                            ("failed", "Failed"),
                        ],
                        default="pending",
                        max_length=10,
                    ),
                ),
                ("dependencies", models.JSONField(blank=True, default=list)),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("code", models.TextField(blank=True)),
                ("result", models.JSONField(blank=True, null=True)),
                ("result_bytes", models.BinaryField(null=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="workflow_nodes",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("project", "workflow", "node"), name="workflow_node_name"),
                    models.CheckConstraint(
                        condition=models.Q(("status__in", ["pending", "running", "completed", "failed"])),
                        name="workflownode_status_known",
                    ),
                ],
            },
        ),
    ]
