import django.db.models.deletion
import django.utils.timezone
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('accounts', '0001_initial'),
        ('edits', '0001_initial'),
        ('footage', '0001_initial'),
        ('projects', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Job',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('kind', models.CharField(choices=[('ingest', 'Ingest'), ('propose', 'Propose'), ('pilot', 'Pilot'), ('cut', 'Cut'), ('replan', 'Replan'), ('correct', 'Correct'), ('render', 'Render'), ('angles', 'Angles'), ('campaign', 'Campaign'), ('train', 'Train')], max_length=16)),
                ('name', models.CharField(help_text='An edit that it makes is named the same.', max_length=200)),
                ('options', models.JSONField(default=dict)),
                ('state', models.CharField(choices=[('queued', 'Queued'), ('running', 'Running'), ('succeeded', 'Succeeded'), ('failed', 'Failed'), ('cancelled', 'Cancelled')], default='queued', max_length=16)),
                ('stage', models.CharField(blank=True, help_text='What it is doing, in words.', max_length=100)),
                ('progress', models.FloatField(default=0, help_text='Of the whole job, from 0 to 1.')),
                ('error', models.TextField(blank=True)),
                ('notices', models.JSONField(default=list)),
                ('result', models.JSONField(null=True)),
                ('run', models.PositiveIntegerField(default=1, help_text='One more for each retry.')),
                ('idempotency_key', models.CharField(blank=True, max_length=255)),
                ('request_digest', models.CharField(blank=True, max_length=64)),
                ('started_at', models.DateTimeField(null=True)),
                ('finished_at', models.DateTimeField(null=True)),
                ('base', models.ForeignKey(help_text='What it starts from.', null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='edits.version')),
                ('created_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('edit', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='jobs', to='edits.edit')),
                ('footage', models.ManyToManyField(related_name='jobs', to='footage.footage')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='%(class)s_set', to='projects.project')),
                ('team', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='%(class)s_set', to='accounts.team')),
                ('version', models.ForeignKey(help_text='What it made or rendered.', null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='edits.version')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Draft',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('folder', models.CharField(max_length=500, unique=True)),
                ('run', models.PositiveIntegerField()),
                ('job', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='drafts', to='jobs.job')),
            ],
        ),
        migrations.CreateModel(
            name='Task',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('stage', models.CharField(max_length=32)),
                ('piece', models.PositiveIntegerField(default=0)),
                ('step', models.PositiveIntegerField(default=0, help_text='It waits for all earlier steps.')),
                ('queue', models.CharField(choices=[('quick', 'Quick'), ('prepare', 'Prepare'), ('observe', 'Observe'), ('render', 'Render')], default='quick', max_length=16)),
                ('arguments', models.JSONField(default=dict)),
                ('result', models.JSONField(null=True)),
                ('state', models.CharField(choices=[('waiting', 'Waiting'), ('ready', 'Ready'), ('running', 'Running'), ('done', 'Done')], default='waiting', max_length=16)),
                ('label', models.CharField(default='Starting', help_text="The job's `stage`.", max_length=100)),
                ('urgent', models.BooleanField(default=False, help_text="It goes before its team's other tasks.")),
                ('attempt', models.PositiveIntegerField(default=0, help_text='Only the latest may publish.')),
                ('losses', models.PositiveIntegerField(default=0, help_text='Attempts whose worker died.')),
                ('delays', models.PositiveIntegerField(default=0, help_text='Attempts that found a service away.')),
                ('worker', models.CharField(blank=True, max_length=200)),
                ('available_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('leased_until', models.DateTimeField(null=True)),
                ('weight', models.FloatField(default=1, help_text='Roughly its seconds of work.')),
                ('progress', models.FloatField(default=0)),
                ('job', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='tasks', to='jobs.job')),
            ],
        ),
        migrations.CreateModel(
            name='Turn',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('queue', models.CharField(choices=[('quick', 'Quick'), ('prepare', 'Prepare'), ('observe', 'Observe'), ('render', 'Render')], max_length=16)),
                ('taken_at', models.DateTimeField()),
                ('team', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='accounts.team')),
            ],
        ),
        migrations.AddIndex(
            model_name='job',
            index=models.Index(fields=['project', '-created_at'], name='jobs_job_project_1cf14b_idx'),
        ),
        migrations.AddIndex(
            model_name='job',
            index=models.Index(fields=['team', '-created_at'], name='jobs_job_team_id_3c93cf_idx'),
        ),
        migrations.AddIndex(
            model_name='job',
            index=models.Index(fields=['state'], name='jobs_job_state_7f24c5_idx'),
        ),
        migrations.AddConstraint(
            model_name='job',
            constraint=models.UniqueConstraint(condition=models.Q(('idempotency_key', ''), _negated=True), fields=('team', 'idempotency_key'), name='one_job_a_key'),
        ),
        migrations.AddIndex(
            model_name='task',
            index=models.Index(fields=['state', 'queue', 'available_at'], name='jobs_task_state_037067_idx'),
        ),
        migrations.AddConstraint(
            model_name='task',
            constraint=models.UniqueConstraint(fields=('job', 'stage', 'piece'), name='one_task_a_piece'),
        ),
        migrations.AddConstraint(
            model_name='turn',
            constraint=models.UniqueConstraint(fields=('team', 'queue'), name='one_turn_a_queue'),
        ),
    ]
