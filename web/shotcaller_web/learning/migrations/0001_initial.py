import django.db.models.deletion
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('accounts', '0001_initial'),
        ('edits', '0001_initial'),
        ('jobs', '0001_initial'),
        ('projects', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='TrainedModel',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('kind', models.CharField(choices=[('pilot', 'Pilot'), ('attention', 'Attention')], max_length=16)),
                ('number', models.PositiveIntegerField(help_text='Counted from 1, for each team and kind.')),
                ('name', models.CharField(max_length=200)),
                ('versions', models.JSONField(help_text="Of its graphs, as in a plan's `models`.")),
                ('report', models.JSONField()),
                ('archive', models.CharField(help_text='A storage key.', max_length=500)),
                ('promoted_at', models.DateTimeField(help_text='Until then, no project can use it.', null=True)),
                ('compared_with', models.ForeignKey(help_text='The current model of its scores. Null: the shipped one.', null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='learning.trainedmodel')),
                ('created_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('job', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='jobs.job')),
                ('promoted_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('team', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='%(class)s_set', to='accounts.team')),
            ],
        ),
        migrations.CreateModel(
            name='Choice',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('kind', models.CharField(choices=[('pilot', 'Pilot'), ('attention', 'Attention')], max_length=16)),
                ('place', models.PositiveIntegerField()),
                ('created_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='%(class)s_set', to='projects.project')),
                ('team', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='%(class)s_set', to='accounts.team')),
                ('model', models.ForeignKey(help_text='Null: the shipped.', null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='learning.trainedmodel')),
            ],
        ),
        migrations.CreateModel(
            name='Edl',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('name', models.CharField(max_length=200)),
                ('shot_count', models.PositiveIntegerField(help_text="The events that show the edit's cameras.")),
                ('skipped_count', models.PositiveIntegerField(help_text='The picture events of other footage.')),
                ('seconds', models.FloatField()),
                ('text', models.TextField()),
                ('created_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('edit', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='edls', to='edits.edit')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='%(class)s_set', to='projects.project')),
                ('team', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='%(class)s_set', to='accounts.team')),
            ],
            options={
                'abstract': False,
                'indexes': [models.Index(fields=['project', '-created_at'], name='learning_ed_project_27903c_idx'), models.Index(fields=['team', '-created_at'], name='learning_ed_team_id_c41e69_idx')],
            },
        ),
        migrations.AddConstraint(
            model_name='trainedmodel',
            constraint=models.UniqueConstraint(fields=('team', 'kind', 'number'), name='one_model_a_number'),
        ),
        migrations.AddConstraint(
            model_name='choice',
            constraint=models.UniqueConstraint(fields=('project', 'kind', 'place'), name='one_choice_a_place'),
        ),
    ]
