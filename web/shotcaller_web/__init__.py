"""The Django project: accounts, footage, jobs, edits and the API."""
