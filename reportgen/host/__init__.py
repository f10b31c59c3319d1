"""Plugins: loading them, the hooks that they implement, and what they hand over."""
