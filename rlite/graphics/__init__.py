"""The display list that plots are recorded in, and the devices that draw it."""
