import uuid

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("projects", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Event",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("seq", models.BigIntegerField()),
                ("action", models.CharField(max_length=100)),
                ("actor", models.CharField(max_length=200)),
                ("subject", models.UUIDField(null=True)),
                ("created_at", models.DateTimeField()),
                ("record", models.TextField()),
                ("hash", models.CharField(max_length=64)),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="events",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["project", "subject", "seq"], name="event_by_subject"),
                    models.Index(fields=["project", "action", "seq"], name="event_by_action"),
                    models.Index(fields=["project", "actor", "seq"], name="event_by_actor"),
                    models.Index(fields=["project", "created_at"], name="event_by_time"),
                ],
                "constraints": [models.UniqueConstraint(fields=("project", "seq"), name="event_seq")],
            },
        ),
        migrations.CreateModel(
            name="Chunk",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("uid", models.UUIDField(default=uuid.uuid4, editable=False)),
                (
                    "kind",
                    models.CharField(
                        choices=[("output", "output"), ("note", "note"), ("snippet", "snippet"), ("fix", "fix")],
                        default="output",
                        max_length=10,
                    ),
                ),
                ("file_path", models.CharField(blank=True, max_length=400)),
                ("has_absolute_path", models.BooleanField(default=False, editable=False)),
                ("key", models.CharField(blank=True, max_length=200)),
                ("label", models.CharField(blank=True, max_length=200)),
                ("title", models.CharField(editable=False, max_length=200)),
                ("agent", models.CharField(blank=True, max_length=200)),
                (
                    "uncertainty",
                    models.CharField(
                        blank=True, choices=[("low", "Low"), ("medium", "Medium"), ("high", "High")], max_length=10
                    ),
                ),
                ("session_id", models.CharField(blank=True, max_length=200)),
                (
                    "review_mode",
                    models.CharField(
                        blank=True,
                        choices=[("none", "None"), ("inline", "Inline"), ("required", "Required")],
                        max_length=10,
                    ),
                ),
                (
                    "runtime_mode",
                    models.CharField(blank=True, choices=[("static", "Static"), ("live", "Live")], max_length=10),
                ),
                ("revision_count", models.IntegerField(default=0, editable=False)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("pending", "Pending"),
                            ("changes_requested", "Changes Requested"),
                            ("approved", "Approved"),
                            ("rejected", "Rejected"),
                            ("revoked", "Revoked"),
                            ("draft", "Draft"),
                        ],
                        default="pending",
                        editable=False,
                        max_length=20,
                    ),
                ),
                ("comment", models.TextField(blank=True, editable=False)),
                ("reviewed_by", models.CharField(blank=True, editable=False, max_length=200)),
                ("reviewed_at", models.DateTimeField(editable=False, null=True)),
                ("pending_since", models.DateField(editable=False, null=True)),
                ("waited", models.FloatField(editable=False, null=True)),
                ("endorsers", models.TextField(blank=True, editable=False)),
                ("asked", models.IntegerField(default=0, editable=False)),
                ("risk", models.SmallIntegerField(default=0, editable=False)),
                ("claimed_by", models.CharField(blank=True, editable=False, max_length=200)),
                ("claimed_until", models.DateTimeField(editable=False, null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                (
                    "memory",
                    models.OneToOneField(
                        editable=False, null=True, on_delete=django.db.models.deletion.CASCADE, to="projects.memory"
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="chunks",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["project", "status", "id"], name="chunk_queue"),
                    models.Index(
                        condition=models.Q(("status", "pending")),
                        fields=["project", "status", "-asked", "id"],
                        name="chunk_by_demand",
                    ),
                    models.Index(
                        condition=models.Q(("status", "pending")),
                        fields=["project", "status", "-risk", "id"],
                        name="chunk_by_risk",
                    ),
                    models.Index(fields=["project", "endorsers"], name="chunk_by_endorsers"),
                    models.Index(fields=["project", "id"], name="chunk_in_order"),
                    models.Index(fields=["project", "agent", "status", "id"], name="chunk_by_agent"),
                    models.Index(fields=["project", "kind", "status", "id"], name="chunk_by_kind"),
                    models.Index(fields=["project", "file_path", "key"], name="chunk_by_file"),
                    models.Index(
                        condition=models.Q(("has_absolute_path", True)),
                        fields=["project", "file_path"],
                        name="chunk_elsewhere",
                    ),
                    models.Index(
                        condition=models.Q(("waited__isnull", False)),
                        fields=["project", "reviewed_at"],
                        name="chunk_decided",
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("project", "uid"), name="chunk_uid"),
                    models.UniqueConstraint(
                        condition=models.Q(("kind", "output")),
                        fields=("project", "file_path", "key"),
                        name="chunk_address",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("kind__in", ["output", "note", "snippet", "fix"])), name="chunk_kind_known"
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            ("status__in", ["pending", "changes_requested", "approved", "rejected", "revoked", "draft"])
                        ),
                        name="chunk_status_known",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("uncertainty__in", ["", "low", "medium", "high"])),
                        name="chunk_uncertainty_known",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("review_mode__in", ["", "none", "inline", "required"])),
                        name="chunk_review_mode_known",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("runtime_mode__in", ["", "static", "live"])),
                        name="chunk_runtime_mode_known",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("number", models.IntegerField()),
                ("author", models.CharField(max_length=200)),
                ("is_edit", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("digest", models.CharField(max_length=64)),
                ("salt", models.CharField(max_length=32)),
                ("fingerprint", models.CharField(blank=True, max_length=64)),
                ("text", models.TextField()),
                ("folded", models.TextField()),
                (
                    "chunk",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="revisions",
                        to="reviews.chunk",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["fingerprint"], name="revision_fingerprint"),
                    models.Index(fields=["digest"], name="revision_digest"),
                ],
                "constraints": [models.UniqueConstraint(fields=("chunk", "number"), name="revision_number")],
            },
        ),
        migrations.CreateModel(
            name="Feedback",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("submitter", models.CharField(max_length=200)),
                ("seq", models.BigIntegerField()),
                (
                    "chunk",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="reviews.chunk"
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        to="reviews.event",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "feedback",
                "constraints": [models.UniqueConstraint(fields=("project", "submitter", "seq"), name="feedback_once")],
            },
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "revision",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="run",
                        serialize=False,
                        to="reviews.revision",
                    ),
                ),
                ("execution_status", models.CharField(blank=True, max_length=40)),
                ("reporter", models.CharField(blank=True, max_length=200)),
                ("error", models.TextField(blank=True)),
                ("output", models.TextField(blank=True)),
                ("artifact", models.JSONField(blank=True, null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("seen", models.IntegerField()),
                (
                    "verdict",
                    models.CharField(
                        choices=[
                            ("approve", "Approve"),
                            ("reject", "Reject"),
                            ("request_changes", "Request Changes"),
                            ("revoke", "Revoke"),
                            ("flag", "Flag"),
                            ("endorse", "Endorse"),
                        ],
                        max_length=20,
                    ),
                ),
                ("reviewer", models.CharField(max_length=200)),
                ("comment", models.TextField(blank=True)),
                ("undone", models.BooleanField(default=False)),
                ("seq", models.BigIntegerField()),
                ("created_at", models.DateTimeField()),
                (
                    "chunk",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="decisions", to="reviews.chunk"
                    ),
                ),
                (
                    "revision",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        editable=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="reviews.revision",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["reviewer", "created_at", "id"], name="decision_by_reviewer")],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            ("verdict__in", ["approve", "reject", "request_changes", "revoke", "flag", "endorse"])
                        ),
                        name="decision_verdict_known",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Submission",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("submitter", models.CharField(max_length=200)),
                ("number", models.IntegerField()),
                (
                    "chunk",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="submissions",
                        to="reviews.chunk",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("chunk", "submitter", "number"), name="submission_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="EventDetail",
            fields=[
                (
                    "event",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        primary_key=True,
                        related_name="detail",
                        serialize=False,
                        to="reviews.event",
                    ),
                ),
                ("salt", models.CharField(max_length=32)),
                ("text", models.TextField()),
                (
                    "chunk",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="reviews.chunk"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="chunk",
            name="approved",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="reviews.revision",
            ),
        ),
        migrations.AddField(
            model_name="chunk",
            name="latest",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                editable=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="reviews.revision",
            ),
        ),
        migrations.AddField(
            model_name="chunk",
            name="submitted",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                editable=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="reviews.revision",
            ),
        ),
    ]
