from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('edits', '0002_exports'),
    ]

    operations = [
        migrations.AddField(
            model_name='version',
            name='has_mlt',
            field=models.BooleanField(default=False, help_text='Shotcut and Kdenlive can follow its path.'),
        ),
    ]
