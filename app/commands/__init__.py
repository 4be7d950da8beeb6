"""The commands, a module for each. They load nothing heavy until they run, which keeps `--help` quick."""
