"""Who and what each file holds: as the user says, or as it can be guessed."""
