"""Release 0.1.0 kept answers that quoted a shared project after that project's text was erased."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def forget_quoting_answers(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    apps.get_model("projects", "Receipt").objects.filter(answer__contains='"similar": [{').update(answer=None)


class Migration(migrations.Migration):
    dependencies = [("projects", "0004_conversation_joined_by")]

    operations = [migrations.RunPython(forget_quoting_answers, migrations.RunPython.noop)]
