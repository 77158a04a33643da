"""All that archroute knows of Triton. `archroute.integrations.triton` is its public side."""
