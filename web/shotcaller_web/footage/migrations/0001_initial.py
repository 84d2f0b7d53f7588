import django.db.models.deletion
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('accounts', '0001_initial'),
        ('projects', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Footage',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('path', models.CharField(help_text='What plans call it: its name, or `2/name` for the second of that name.', max_length=255)),
                ('size', models.BigIntegerField(help_text='In bytes.')),
                ('received', models.BigIntegerField(default=0, help_text='The bytes uploaded so far.')),
                ('received_at', models.DateTimeField(auto_now_add=True)),
                ('upload_metadata', models.TextField(blank=True, help_text='As the tus client sent it.')),
                ('state', models.CharField(choices=[('uploading', 'Uploading'), ('checking', 'Checking'), ('ready', 'Ready'), ('failed', 'Failed')], default='uploading', max_length=16)),
                ('error', models.TextField(blank=True)),
                ('sha256', models.CharField(blank=True, max_length=64)),
                ('probed', models.JSONField(help_text="The engine's `Media`, without its path.", null=True)),
                ('projection', models.CharField(blank=True, max_length=20)),
                ('proxy', models.CharField(blank=True, help_text='A storage key.', max_length=500)),
                ('filmstrip', models.CharField(blank=True, help_text='A storage key.', max_length=500)),
                ('filmstrip_frames', models.PositiveIntegerField(default=0, help_text='How many pictures the filmstrip holds, side by side.')),
                ('made_bytes', models.BigIntegerField(default=0, help_text='Of the proxy and the filmstrip.')),
                ('created_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='%(class)s_set', to='projects.project')),
                ('team', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='%(class)s_set', to='accounts.team')),
            ],
            options={
                'abstract': False,
                'indexes': [models.Index(fields=['project', '-created_at'], name='footage_foo_project_c014e5_idx'), models.Index(fields=['team', '-created_at'], name='footage_foo_team_id_8ca229_idx')],
                'constraints': [models.UniqueConstraint(fields=('project', 'path'), name='one_file_a_path')],
            },
        ),
    ]
