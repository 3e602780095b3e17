"""Limits and help for forms and the API. No column changes, so SQLite need not copy the table."""

from django.db import migrations, models

import memory_site.lib.fields


class Migration(migrations.Migration):
    dependencies = [
        ("projects", "0002_makers_and_exact_json"),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterField(
                    model_name="memory",
                    name="code",
                    field=memory_site.lib.fields.CodeField(max_length=1000000),
                ),
                migrations.AlterField(
                    model_name="memory",
                    name="context",
                    field=models.TextField(blank=True, max_length=20000, verbose_name="when to use it"),
                ),
                migrations.AlterField(
                    model_name="memory",
                    name="description",
                    field=models.TextField(blank=True, max_length=20000),
                ),
                migrations.AlterField(
                    model_name="memory",
                    name="error",
                    field=memory_site.lib.fields.CodeField(max_length=1000000),
                ),
                migrations.AlterField(
                    model_name="memory",
                    name="expires_at",
                    field=models.DateTimeField(
                        blank=True, help_text="When to stop serving it, if ever.", null=True, verbose_name="expires"
                    ),
                ),
                migrations.AlterField(
                    model_name="memory",
                    name="fixed_code",
                    field=memory_site.lib.fields.CodeField(max_length=1000000),
                ),
                migrations.AlterField(
                    model_name="memory",
                    name="original_code",
                    field=memory_site.lib.fields.CodeField(blank=True, max_length=1000000),
                ),
                migrations.AlterField(
                    model_name="memory",
                    name="pinned",
                    field=models.BooleanField(default=False, help_text="Put it first in every context."),
                ),
                migrations.AlterField(
                    model_name="memory",
                    name="tags",
                    field=memory_site.lib.fields.NameListField(blank=True, default=list),
                ),
                migrations.AlterField(
                    model_name="memory",
                    name="text",
                    field=models.TextField(max_length=20000),
                ),
            ]
        )
    ]
