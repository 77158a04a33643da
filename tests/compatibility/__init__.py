"""What each release answered, and what counts as still answering the same.

To record a release, with that release installed, run in `tests`:

    python -m compatibility vectors/released/COMMIT.jsonl

A recording is edited only where an answer in it was wrong.
"""
