"""What several test modules share. Fixtures are in conftest.py and its plugins."""
