import django.db.models.deletion
import shotcaller_annotation.models
import shotcaller_web.accounts.secrets
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('accounts', '0001_initial'),
        ('edits', '0001_initial'),
        ('footage', '0001_initial'),
        ('jobs', '0001_initial'),
        ('projects', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Campaign',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('name', models.CharField(max_length=200)),
                ('task', models.CharField(choices=[('salient', 'Salient'), ('attention', 'Attention'), ('preference', 'Preference')], max_length=16)),
                ('domain', models.CharField(blank=True, help_text='Such as `skateboarding`.', max_length=100)),
                ('instructions', models.TextField(blank=True, max_length=5000)),
                ('chooses', models.CharField(choices=[('camera', 'Camera'), ('target', 'Target')], default='camera', max_length=16)),
                ('people_per_piece', models.PositiveSmallIntegerField(default=3)),
                ('checks', models.PositiveSmallIntegerField(default=0, help_text='The checkers who see every piece. A dispute always gets one.')),
                ('piece_seconds', models.PositiveSmallIntegerField(help_text='The longest that a piece lasts.')),
                ('pieces_per_person', models.PositiveIntegerField(default=20, help_text='After this many, an annotator is given the completion code.')),
                ('known_labels', models.CharField(choices=[('gold', 'Gold'), ('check', 'Check'), ('ignore', 'Ignore')], default='gold', help_text='What becomes of a piece that already has labels.', max_length=16)),
                ('completion_code', models.CharField(blank=True, help_text='One for everybody. Empty: each gets their own.', max_length=100)),
                ('paused', models.BooleanField(default=False)),
                ('annotator_secret', models.CharField(default=shotcaller_web.accounts.secrets.new_secret, max_length=64, unique=True)),
                ('checker_secret', models.CharField(default=shotcaller_web.accounts.secrets.new_secret, max_length=64, unique=True)),
                ('created_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='%(class)s_set', to='projects.project')),
                ('team', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='%(class)s_set', to='accounts.team')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Annotator',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('worker', models.CharField(help_text='Their id on the crowd platform.', max_length=100)),
                ('worker_key', models.CharField(help_text='The same, in one letter case.', max_length=400)),
                ('is_checker', models.BooleanField(default=False)),
                ('digest', models.CharField(help_text='Of their token.', max_length=64, null=True, unique=True)),
                ('code', models.CharField(default=shotcaller_annotation.models.new_code, max_length=16)),
                ('standing', models.CharField(choices=[('good', 'Good'), ('unqualified', 'Unqualified'), ('careless', 'Careless')], default='good', max_length=16)),
                ('verdict', models.CharField(blank=True, choices=[('trusted', 'Trusted'), ('barred', 'Barred')], help_text="The owner's. It outranks `standing`.", max_length=16)),
                ('agreement', models.FloatField(help_text='With the accepted answers, from 0 to 1.', null=True)),
                ('gold_score', models.FloatField(help_text='The same, on gold pieces.', null=True)),
                ('lag_seconds', models.FloatField(default=0.25, help_text='How late they react.')),
                ('team', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='%(class)s_set', to='accounts.team')),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='annotators', to='annotation.campaign')),
            ],
        ),
        migrations.CreateModel(
            name='Piece',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('start', models.PositiveIntegerField(help_text='Its first frame.')),
                ('end', models.PositiveIntegerField(help_text='The frame after its last.')),
                ('uncertainty', models.FloatField(default=0, help_text="The model's, from 0 to 1.")),
                ('state', models.CharField(choices=[('open', 'Open'), ('disputed', 'Disputed'), ('checking', 'Checking'), ('accepted', 'Accepted')], default='open', max_length=16)),
                ('gold', models.BooleanField(default=False, help_text='Its ruling tests the annotators.')),
                ('agreement', models.FloatField(help_text='The share of its frames with a majority.', null=True)),
                ('clips', models.JSONField(default=list, help_text='Storage keys.')),
                ('clip_bytes', models.BigIntegerField(default=0)),
                ('given', models.JSONField(help_text='Earlier labels, which checkers verify.', null=True)),
                ('ruling', models.JSONField(help_text="The owner's marks, which outrank all others.", null=True)),
                ('marks', models.JSONField(help_text='The best answer so far.', null=True)),
                ('boxes', models.JSONField(default=list, help_text='The tracked objects: see `tracks.py`.')),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='pieces', to='annotation.campaign')),
                ('team', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='%(class)s_set', to='accounts.team')),
            ],
        ),
        migrations.CreateModel(
            name='Label',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('domain', models.CharField(blank=True, max_length=100)),
                ('chooses', models.CharField(choices=[('camera', 'Camera'), ('target', 'Target')], default='camera', max_length=16)),
                ('choices', models.JSONField(default=list, help_text="What a mark's number names in a meeting.")),
                ('start', models.PositiveIntegerField()),
                ('frames', models.PositiveIntegerField(help_text='How many of its frames have a mark.')),
                ('marks', models.JSONField()),
                ('created_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('footage', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='labels', to='footage.footage')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='%(class)s_set', to='projects.project')),
                ('team', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='%(class)s_set', to='accounts.team')),
                ('version', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='labels', to='edits.version')),
                ('piece', models.OneToOneField(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='label', to='annotation.piece')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Assignment',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('purpose', models.CharField(choices=[('qualify', 'Qualify'), ('gold', 'Gold'), ('label', 'Label'), ('check', 'Check')], max_length=16)),
                ('state', models.CharField(choices=[('held', 'Held'), ('done', 'Done'), ('returned', 'Returned'), ('abandoned', 'Abandoned'), ('late', 'Late')], default='held', max_length=16)),
                ('seat', models.PositiveSmallIntegerField(help_text="Which of the piece's places it fills. Gold and lost ones fill none.", null=True)),
                ('swapped', models.BooleanField(default=False, help_text='The rival edit is shown first.')),
                ('touched_at', models.DateTimeField()),
                ('seconds', models.FloatField(default=0, help_text='Spent working on it.')),
                ('score', models.FloatField(help_text="Against the piece's answer, from 0 to 1.", null=True)),
                ('evidence', models.FloatField(default=0, help_text='The share of its frames that were scored.')),
                ('lag_costs', models.JSONField(help_text='How ill each reaction lag would fit it.', null=True)),
                ('answer', models.JSONField(help_text='As it was sent. While held, a draft.', null=True)),
                ('annotator', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='assignments', to='annotation.annotator')),
                ('team', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='%(class)s_set', to='accounts.team')),
                ('piece', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='assignments', to='annotation.piece')),
            ],
        ),
        migrations.CreateModel(
            name='Source',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('name', models.CharField(max_length=255)),
                ('rival_name', models.CharField(blank=True, max_length=255)),
                ('rate', models.CharField(help_text='Frames a second, as a fraction.', max_length=32)),
                ('choices', models.JSONField(default=list, help_text="What a mark's number names in a meeting.")),
                ('tiles', models.JSONField(default=list, help_text="Where each camera is in a meeting's clips.")),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='sources', to='annotation.campaign')),
                ('created_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('footage', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='footage.footage')),
                ('job', models.OneToOneField(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='source', to='jobs.job')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='%(class)s_set', to='projects.project')),
                ('rival', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='edits.version')),
                ('team', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='%(class)s_set', to='accounts.team')),
                ('version', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='edits.version')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.AddField(
            model_name='piece',
            name='source',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='pieces', to='annotation.source'),
        ),
        migrations.AddIndex(
            model_name='campaign',
            index=models.Index(fields=['project', '-created_at'], name='annotation__project_cbad94_idx'),
        ),
        migrations.AddIndex(
            model_name='campaign',
            index=models.Index(fields=['team', '-created_at'], name='annotation__team_id_41d9b1_idx'),
        ),
        migrations.AddConstraint(
            model_name='annotator',
            constraint=models.UniqueConstraint(fields=('campaign', 'worker_key'), name='one_of_a_worker'),
        ),
        migrations.AddIndex(
            model_name='label',
            index=models.Index(fields=['project', '-created_at'], name='annotation__project_c3e4fe_idx'),
        ),
        migrations.AddIndex(
            model_name='label',
            index=models.Index(fields=['team', '-created_at'], name='annotation__team_id_719738_idx'),
        ),
        migrations.AddConstraint(
            model_name='assignment',
            constraint=models.UniqueConstraint(fields=('piece', 'annotator'), name='once_to_a_person'),
        ),
        migrations.AddConstraint(
            model_name='assignment',
            constraint=models.UniqueConstraint(fields=('piece', 'purpose', 'seat'), name='one_in_a_seat'),
        ),
        migrations.AddConstraint(
            model_name='assignment',
            constraint=models.UniqueConstraint(condition=models.Q(('state', 'held')), fields=('annotator',), name='one_held_at_a_time'),
        ),
        migrations.AddIndex(
            model_name='source',
            index=models.Index(fields=['project', '-created_at'], name='annotation__project_1137f0_idx'),
        ),
        migrations.AddIndex(
            model_name='source',
            index=models.Index(fields=['team', '-created_at'], name='annotation__team_id_966ade_idx'),
        ),
        migrations.AddIndex(
            model_name='piece',
            index=models.Index(fields=['campaign', 'state', '-uncertainty'], name='annotation__campaig_03b502_idx'),
        ),
        migrations.AddConstraint(
            model_name='piece',
            constraint=models.UniqueConstraint(fields=('source', 'start'), name='one_piece_a_start'),
        ),
    ]
