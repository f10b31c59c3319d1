"""The reader's language: which one is being written, and the catalogues of the bundled ones."""

BUNDLED = ("en", "fr", "es")
