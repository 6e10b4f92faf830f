"""The purrr package: mapping functions over lists."""
