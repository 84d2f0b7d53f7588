import django.db.models.deletion
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('accounts', '0001_initial'),
        ('footage', '0001_initial'),
        ('projects', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Edit',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('name', models.CharField(max_length=200)),
                ('kind', models.CharField(choices=[('pilot', 'Pilot'), ('cut', 'Cut'), ('imported', 'Imported')], max_length=16)),
                ('created_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('footage', models.ManyToManyField(help_text='All that any of its versions uses.', related_name='edits', to='footage.footage')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='%(class)s_set', to='projects.project')),
                ('team', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='%(class)s_set', to='accounts.team')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Version',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('number', models.PositiveIntegerField(help_text='Counted from 1.')),
                ('note', models.CharField(blank=True, max_length=200)),
                ('digest', models.CharField(help_text='The SHA-256 of the plan.', max_length=64)),
                ('duration', models.FloatField(help_text='Of the programme, in seconds.')),
                ('shot_count', models.PositiveIntegerField()),
                ('width', models.PositiveIntegerField()),
                ('height', models.PositiveIntegerField()),
                ('has_path', models.BooleanField(help_text='It has 360° views, and so a camera path.')),
                ('has_mlt', models.BooleanField(help_text='Shotcut and Kdenlive can follow its path.')),
                ('has_angles', models.BooleanField(default=False, help_text='It has virtual cameras.')),
                ('overview', models.CharField(blank=True, help_text='A storage key.', max_length=500)),
                ('video', models.CharField(blank=True, help_text='A storage key.', max_length=500)),
                ('video_bytes', models.BigIntegerField(default=0)),
                ('plan_bytes', models.BigIntegerField(default=0)),
                ('plan', models.TextField(help_text="`plan.json`, in which a source's path is its footage's.")),
                ('created_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('edit', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='versions', to='edits.edit')),
                ('team', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='%(class)s_set', to='accounts.team')),
            ],
        ),
        migrations.CreateModel(
            name='Export',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('format', models.CharField(max_length=8)),
                ('etag', models.CharField(help_text="It is stale if this is not the download's.", max_length=64)),
                ('suffix', models.CharField(max_length=8)),
                ('compressed', models.BinaryField()),
                ('version', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='exports', to='edits.version')),
            ],
        ),
        migrations.AddField(
            model_name='edit',
            name='latest',
            field=models.OneToOneField(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='edits.version'),
        ),
        migrations.AddConstraint(
            model_name='version',
            constraint=models.UniqueConstraint(fields=('edit', 'number'), name='one_of_a_number'),
        ),
        migrations.AddConstraint(
            model_name='export',
            constraint=models.UniqueConstraint(fields=('version', 'format'), name='one_a_format'),
        ),
        migrations.AddIndex(
            model_name='edit',
            index=models.Index(fields=['project', '-created_at'], name='edits_edit_project_fb6b54_idx'),
        ),
        migrations.AddIndex(
            model_name='edit',
            index=models.Index(fields=['team', '-created_at'], name='edits_edit_team_id_b58780_idx'),
        ),
    ]
