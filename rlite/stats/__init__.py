"""Statistics on plain arrays: arrays in, frozen results out."""
