from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("reviews", "0005_remove_endorsers")]

    operations = [
        migrations.AddField(model_name="decision", name="label", field=models.CharField(blank=True, max_length=200)),
    ]
