"""The way to the templates, which hold all the words."""
