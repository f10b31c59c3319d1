"""Run the engine on a prepared table. Numbers only: what they allow us to say is for `findings`."""
