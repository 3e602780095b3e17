"""Each approval that waits for others becomes a row. They were names in one text, between line breaks."""

import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def copy_endorsers(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    chunks, endorsements = apps.get_model("reviews", "Chunk").objects, apps.get_model("reviews", "Endorsement").objects
    for chunk_id, endorsers in list(chunks.exclude(endorsers="").values_list("id", "endorsers")):
        reviewers = endorsers.split("\n")[1:-1]
        for reviewer in reviewers:
            endorsements.create(chunk_id=chunk_id, reviewer=reviewer)
        chunks.filter(id=chunk_id).update(endorsement_count=len(reviewers))


def join_endorsers(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    chunks = apps.get_model("reviews", "Chunk").objects
    for chunk in list(chunks.filter(endorsement_count__gt=0)):
        reviewers = chunk.endorsements.order_by("id").values_list("reviewer", flat=True)
        chunks.filter(id=chunk.id).update(endorsers="\n".join(["", *reviewers, ""]))


class Migration(migrations.Migration):
    dependencies = [
        ("reviews", "0003_find_makers"),
    ]

    operations = [
        migrations.CreateModel(
            name="Endorsement",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("reviewer", models.CharField(max_length=200)),
            ],
        ),
        migrations.AddField(
            model_name="chunk",
            name="endorsement_count",
            field=models.SmallIntegerField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name="endorsement",
            name="chunk",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="endorsements",
                to="reviews.chunk",
            ),
        ),
        migrations.AddIndex(
            model_name="endorsement",
            index=models.Index(fields=["reviewer", "chunk"], name="endorsement_by_reviewer"),
        ),
        migrations.AddConstraint(
            model_name="endorsement",
            constraint=models.UniqueConstraint(fields=("chunk", "reviewer"), name="endorsement_once"),
        ),
        migrations.RunPython(copy_endorsers, join_endorsers),
    ]
