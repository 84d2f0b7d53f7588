"""From observations to the conversation, on the recording's clock."""
