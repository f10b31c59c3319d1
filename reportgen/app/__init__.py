"""The local page. Its state is a settings file, which it builds as the command line would. It holds no analysis."""
