import django.core.validators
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
            name="AnswerModel",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("weights", models.JSONField()),
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="projects.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Concept",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=200)),
                ("label", models.CharField(blank=True, max_length=200)),
                ("ease", models.JSONField(default=dict, editable=False)),
                (
                    "merged_into",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="aliases",
                        to="learners.concept",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="concepts",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("project", "key"), name="concept_key")],
            },
        ),
        migrations.CreateModel(
            name="Item",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                ("ease", models.JSONField(default=dict)),
                (
                    "concept",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="items",
                        to="learners.concept",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="projects.project"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("concept", "name"), name="item_name")],
            },
        ),
        migrations.CreateModel(
            name="Learner",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=200)),
                ("name", models.CharField(blank=True, max_length=200)),
                ("last_session", models.CharField(blank=True, max_length=200)),
                ("last_active", models.DateTimeField(editable=False, null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("ability", models.JSONField(default=dict, editable=False)),
                ("streaks", models.JSONField(default=dict, editable=False)),
                ("awarded", models.JSONField(default=list, editable=False)),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="learners",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["project", "id"], name="learner_in_order")],
                "constraints": [models.UniqueConstraint(fields=("project", "key"), name="learner_key")],
            },
        ),
        migrations.CreateModel(
            name="GroupMembership",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="projects.project",
                    ),
                ),
                (
                    "learner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="memberships", to="learners.learner"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("project", "name", "learner"), name="group_membership_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="Episode",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.BigIntegerField(default=0, editable=False)),
                ("vector", models.BinaryField(null=True)),
                ("vector_model", models.TextField(blank=True, editable=False)),
                (
                    "corrected",
                    models.BooleanField(default=False, editable=False, help_text="Whether a person has changed it."),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "type",
                    models.CharField(
                        choices=[
                            ("breakthrough", "breakthrough"),
                            ("struggle", "struggle"),
                            ("insight", "insight"),
                            ("question", "question"),
                            ("connection", "connection"),
                            ("misconception", "misconception"),
                            ("emotional", "emotional"),
                            ("metacognitive", "metacognitive"),
                        ],
                        max_length=30,
                    ),
                ),
                ("content", models.TextField()),
                ("context", models.TextField(blank=True)),
                ("concepts", models.JSONField(blank=True, default=list)),
                ("session_id", models.CharField(blank=True, max_length=200)),
                (
                    "importance",
                    models.FloatField(
                        default=0.5,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                ("retrieval_count", models.PositiveIntegerField(default=0)),
                ("timestamp", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="projects.project"
                    ),
                ),
                ("learner", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="learners.learner")),
            ],
            options={
                "indexes": [
                    models.Index(fields=["learner", "version"], name="episode_changes"),
                    models.Index(fields=["learner", "timestamp"], name="episode_by_time"),
                ],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            (
                                "type__in",
                                [
                                    "breakthrough",
                                    "struggle",
                                    "insight",
                                    "question",
                                    "connection",
                                    "misconception",
                                    "emotional",
                                    "metacognitive",
                                ],
                            )
                        ),
                        name="episode_type_known",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("importance__range", (0, 1))), name="episode_importance_in_range"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Definition",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "corrected",
                    models.BooleanField(default=False, editable=False, help_text="Whether a person has changed it."),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("term", models.CharField(max_length=200)),
                ("definition", models.TextField()),
                (
                    "confidence",
                    models.FloatField(
                        default=0.5,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="projects.project"
                    ),
                ),
                ("learner", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="learners.learner")),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("learner", "term"), name="definition_once"),
                    models.CheckConstraint(
                        condition=models.Q(("confidence__range", (0, 1))), name="definition_confidence_in_range"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Cost",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "corrected",
                    models.BooleanField(default=False, editable=False, help_text="Whether a person has changed it."),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("agent_role", models.CharField(max_length=200)),
                ("architecture", models.CharField(max_length=200)),
                ("model", models.CharField(blank=True, max_length=200)),
                ("session_id", models.CharField(blank=True, max_length=200)),
                ("input_tokens", models.PositiveIntegerField(default=0)),
                ("output_tokens", models.PositiveIntegerField(default=0)),
                ("latency_ms", models.PositiveIntegerField(default=0)),
                ("timestamp", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="projects.project"
                    ),
                ),
                ("learner", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="learners.learner")),
            ],
            options={
                "indexes": [models.Index(fields=["learner", "timestamp"], name="cost_by_time")],
            },
        ),
        migrations.CreateModel(
            name="Connection",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "corrected",
                    models.BooleanField(default=False, editable=False, help_text="Whether a person has changed it."),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("concept_a", models.CharField(max_length=200)),
                ("concept_b", models.CharField(max_length=200)),
                ("relationship", models.TextField()),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("student", "student"),
                            ("tutor_suggested", "tutor suggested"),
                            ("discovered_together", "discovered together"),
                        ],
                        default="student",
                        max_length=30,
                    ),
                ),
                (
                    "strength",
                    models.FloatField(
                        default=0.5,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="projects.project"
                    ),
                ),
                ("learner", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="learners.learner")),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("learner", "concept_a", "concept_b"), name="connection_once"),
                    models.CheckConstraint(
                        condition=models.Q(("source__in", ["student", "tutor_suggested", "discovered_together"])),
                        name="connection_source_known",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("strength__range", (0, 1))), name="connection_strength_in_range"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="ConceptState",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "corrected",
                    models.BooleanField(default=False, editable=False, help_text="Whether a person has changed it."),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("label", models.CharField(blank=True, max_length=200)),
                (
                    "tutor_level",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("unencountered", "unencountered"),
                            ("exposed", "exposed"),
                            ("developing", "developing"),
                            ("proficient", "proficient"),
                            ("mastered", "mastered"),
                        ],
                        max_length=30,
                    ),
                ),
                ("tutor", models.CharField(blank=True, editable=False, max_length=200)),
                (
                    "teacher_level",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("unencountered", "unencountered"),
                            ("exposed", "exposed"),
                            ("developing", "developing"),
                            ("proficient", "proficient"),
                            ("mastered", "mastered"),
                        ],
                        editable=False,
                        max_length=30,
                    ),
                ),
                ("teacher", models.CharField(blank=True, editable=False, max_length=200)),
                (
                    "confidence",
                    models.FloatField(
                        blank=True,
                        default=None,
                        help_text="How sure the learner is.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                (
                    "calibration",
                    models.FloatField(
                        blank=True,
                        default=None,
                        help_text="How well that confidence fits, as stated.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                (
                    "decay_rate",
                    models.FloatField(
                        default=0.1,
                        help_text="Without attempts, it is due 1 / decay_rate days after it was studied.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                ("last_engaged", models.DateTimeField(blank=True, null=True)),
                ("engagement_count", models.PositiveIntegerField(default=0)),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "mastery",
                    models.FloatField(
                        blank=True,
                        default=None,
                        editable=False,
                        help_text="The chance of a right answer just after the last one.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                ("due_at", models.DateTimeField(editable=False, null=True)),
                ("trace", models.JSONField(default=dict, editable=False)),
                (
                    "concept",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="states", to="learners.concept"
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="projects.project"
                    ),
                ),
                ("learner", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="learners.learner")),
            ],
            options={
                "indexes": [models.Index(fields=["learner", "due_at"], name="concept_state_due")],
                "constraints": [
                    models.UniqueConstraint(fields=("learner", "concept"), name="concept_state_once"),
                    models.CheckConstraint(
                        condition=models.Q(
                            (
                                "tutor_level__in",
                                ["", "unencountered", "exposed", "developing", "proficient", "mastered"],
                            )
                        ),
                        name="conceptstate_tutor_level_known",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            (
                                "teacher_level__in",
                                ["", "unencountered", "exposed", "developing", "proficient", "mastered"],
                            )
                        ),
                        name="conceptstate_teacher_level_known",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("confidence__range", (0, 1))), name="conceptstate_confidence_in_range"
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("calibration__range", (0, 1))), name="conceptstate_calibration_in_range"
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("decay_rate__range", (0, 1))), name="conceptstate_decay_rate_in_range"
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("mastery__range", (0, 1))), name="conceptstate_mastery_in_range"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Attempt",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "corrected",
                    models.BooleanField(default=False, editable=False, help_text="Whether a person has changed it."),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("item", models.CharField(blank=True, max_length=200)),
                ("correct", models.BooleanField()),
                ("rating", models.PositiveSmallIntegerField(blank=True, null=True)),
                (
                    "confidence",
                    models.FloatField(
                        blank=True,
                        default=None,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("key", models.CharField(blank=True, max_length=200)),
                (
                    "predicted",
                    models.FloatField(
                        default=0.5,
                        editable=False,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="projects.project"
                    ),
                ),
                (
                    "concept",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="attempts", to="learners.concept"
                    ),
                ),
                (
                    "learner",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, to="learners.learner"
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["learner", "concept", "at"], name="attempt_by_concept"),
                    models.Index(fields=["learner", "at"], name="attempt_by_time"),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("key", ""), _negated=True), fields=("learner", "key"), name="attempt_key"
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("rating__range", (1, 4))), name="attempt_rating_in_range"
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("confidence__range", (0, 1))), name="attempt_confidence_in_range"
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("predicted__range", (0, 1))), name="attempt_predicted_in_range"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Milestone",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "corrected",
                    models.BooleanField(default=False, editable=False, help_text="Whether a person has changed it."),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "type",
                    models.CharField(
                        choices=[
                            ("first_breakthrough", "first breakthrough"),
                            ("concept_mastered", "concept mastered"),
                            ("connection_made", "connection made"),
                            ("independence_achieved", "independence achieved"),
                            ("teaching_moment", "teaching moment"),
                            ("streak", "streak"),
                            ("deep_engagement", "deep engagement"),
                            ("recovery", "recovery"),
                        ],
                        max_length=30,
                    ),
                ),
                ("title", models.TextField()),
                ("description", models.TextField(blank=True)),
                ("concept", models.CharField(blank=True, max_length=200)),
                ("course_id", models.CharField(blank=True, max_length=200)),
                ("achieved_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("acknowledged", models.BooleanField(default=False)),
                ("automatic", models.BooleanField(default=False, editable=False)),
                ("learner", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="learners.learner")),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="projects.project"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            (
                                "type__in",
                                [
                                    "first_breakthrough",
                                    "concept_mastered",
                                    "connection_made",
                                    "independence_achieved",
                                    "teaching_moment",
                                    "streak",
                                    "deep_engagement",
                                    "recovery",
                                ],
                            )
                        ),
                        name="milestone_type_known",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Preferences",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "corrected",
                    models.BooleanField(default=False, editable=False, help_text="Whether a person has changed it."),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("prefers_examples_first", models.BooleanField(blank=True, null=True)),
                ("prefers_socratic_mode", models.BooleanField(blank=True, null=True)),
                ("responds_to_encouragement", models.BooleanField(blank=True, null=True)),
                ("needs_normalization", models.BooleanField(blank=True, null=True)),
                (
                    "tolerance_for_challenge",
                    models.FloatField(
                        blank=True,
                        default=None,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                (
                    "preferred_pace",
                    models.CharField(
                        blank=True,
                        choices=[("slow", "slow"), ("moderate", "moderate"), ("fast", "fast")],
                        max_length=30,
                    ),
                ),
                ("best_time_of_day", models.CharField(blank=True, max_length=200)),
                ("typical_session_length", models.PositiveIntegerField(blank=True, help_text="In minutes.", null=True)),
                ("effective_strategies", models.JSONField(blank=True, default=list)),
                ("preferred_architecture", models.CharField(blank=True, max_length=200)),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("learner", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="learners.learner")),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="projects.project"
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "preferences",
                "constraints": [
                    models.UniqueConstraint(fields=("learner",), name="preferences_once"),
                    models.CheckConstraint(
                        condition=models.Q(("preferred_pace__in", ["", "slow", "moderate", "fast"])),
                        name="preferences_preferred_pace_known",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("tolerance_for_challenge__range", (0, 1))),
                        name="preferences_tolerance_for_challenge_in_range",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Session",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "corrected",
                    models.BooleanField(default=False, editable=False, help_text="Whether a person has changed it."),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("session_id", models.CharField(max_length=200)),
                ("narrative_summary", models.TextField(blank=True)),
                ("timestamp", models.DateTimeField(default=django.utils.timezone.now)),
                ("duration", models.PositiveIntegerField(default=0, help_text="In minutes.")),
                ("topics", models.JSONField(blank=True, default=list)),
                ("concepts_touched", models.JSONField(blank=True, default=list)),
                ("key_insights", models.JSONField(blank=True, default=list)),
                ("unresolved_questions", models.JSONField(blank=True, default=list)),
                (
                    "scaffolding_level_avg",
                    models.FloatField(
                        default=2,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(10),
                        ],
                    ),
                ),
                (
                    "engagement_level",
                    models.CharField(
                        choices=[
                            ("struggling", "struggling"),
                            ("engaged", "engaged"),
                            ("flowing", "flowing"),
                            ("disengaged", "disengaged"),
                        ],
                        default="engaged",
                        max_length=30,
                    ),
                ),
                ("emotional_arc", models.TextField(blank=True)),
                ("message_count", models.PositiveIntegerField(default=0)),
                ("tokens_used", models.PositiveIntegerField(default=0)),
                ("agent_calls", models.JSONField(blank=True, default=list)),
                ("learner", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="learners.learner")),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="projects.project"
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["learner", "timestamp"], name="session_by_time")],
                "constraints": [
                    models.UniqueConstraint(fields=("learner", "session_id"), name="session_once"),
                    models.CheckConstraint(
                        condition=models.Q(
                            ("engagement_level__in", ["struggling", "engaged", "flowing", "disengaged"])
                        ),
                        name="session_engagement_level_known",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("scaffolding_level_avg__range", (0, 10))),
                        name="session_scaffolding_level_avg_in_range",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Thread",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "corrected",
                    models.BooleanField(default=False, editable=False, help_text="Whether a person has changed it."),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("topic", models.TextField()),
                ("question", models.TextField()),
                (
                    "status",
                    models.CharField(
                        choices=[("active", "active"), ("resolved", "resolved"), ("dormant", "dormant")],
                        default="active",
                        max_length=30,
                    ),
                ),
                ("origin_session", models.CharField(blank=True, max_length=200)),
                ("related_concepts", models.JSONField(blank=True, default=list)),
                (
                    "student_interest",
                    models.FloatField(
                        default=0.5,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                (
                    "pedagogical_importance",
                    models.FloatField(
                        default=0.5,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                ("last_touched", models.DateTimeField(default=django.utils.timezone.now)),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("learner", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="learners.learner")),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="projects.project"
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["learner", "status", "last_touched"], name="thread_by_status")],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("status__in", ["active", "resolved", "dormant"])),
                        name="thread_status_known",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("student_interest__range", (0, 1))), name="thread_student_interest_in_range"
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("pedagogical_importance__range", (0, 1))),
                        name="thread_pedagogical_importance_in_range",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "corrected",
                    models.BooleanField(default=False, editable=False, help_text="Whether a person has changed it."),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "list",
                    models.CharField(
                        choices=[
                            ("sources", "sources"),
                            ("struggles", "struggles"),
                            ("breakthroughs", "breakthroughs"),
                            ("agent_notes", "agent notes"),
                            ("mentions", "mentions"),
                            ("partial_answers", "partial answers"),
                            ("evolution", "evolution"),
                        ],
                        editable=False,
                        max_length=30,
                    ),
                ),
                ("value", models.JSONField()),
                (
                    "definition",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="learners.definition",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="projects.project"
                    ),
                ),
                (
                    "state",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="learners.conceptstate",
                    ),
                ),
                (
                    "episode",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="learners.episode",
                    ),
                ),
                ("learner", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="learners.learner")),
                (
                    "thread",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="learners.thread",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "entries",
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            (
                                "list__in",
                                [
                                    "sources",
                                    "struggles",
                                    "breakthroughs",
                                    "agent_notes",
                                    "mentions",
                                    "partial_answers",
                                    "evolution",
                                ],
                            )
                        ),
                        name="entry_list_known",
                    )
                ],
            },
        ),
    ]
