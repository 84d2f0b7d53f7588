"""The set-up as the user gives it: options, `room.toml`, and the files that they name."""
