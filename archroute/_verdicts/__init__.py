"""What a driver does with the images that the readers find, and the report on it."""
