from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("reviews", "0004_endorsements")]

    operations = [
        migrations.RemoveIndex(
            model_name="chunk",
            name="chunk_by_endorsers",
        ),
        migrations.RemoveField(
            model_name="chunk",
            name="endorsers",
        ),
    ]
