"""What the jobs share: arguments, the console, and how a run ends."""
