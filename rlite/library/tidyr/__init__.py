"""The tidyr package: reshaping data frames."""
