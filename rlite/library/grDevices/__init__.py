"""R's grDevices package: where plots go, and colours."""
