"""The parts of scripts/overhead."""
