import json
from typing import Any

from django.db import migrations


def find_makers(apps: Any, schema_editor: Any) -> None:
    """The audit log says who made each key and each share."""
    Event, Key, Project = (
        apps.get_model("reviews.Event"),
        apps.get_model("projects.Key"),
        apps.get_model("projects.Project"),
    )
    for project in Project.objects.all():
        for event in Event.objects.filter(project=project, action__in=["key.created", "project.changed"]).order_by(
            "seq"
        ):
            data = json.loads(event.record)["data"]
            if event.action == "key.created":
                Key.objects.filter(project=project, prefix=data["key"]).update(made_by=event.actor)
            elif data.get("shared") and project.shared_id:
                Project.objects.filter(pk=project.pk).update(shared_by=event.actor)


class Migration(migrations.Migration):
    dependencies = [("reviews", "0002_kept_memory_and_exact_json")]

    operations = [migrations.RunPython(find_makers, migrations.RunPython.noop)]
