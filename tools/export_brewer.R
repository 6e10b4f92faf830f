# Writes Cynthia Brewer's colour schemes (colorbrewer2.org, Apache License 2.0) in every size.
#
#   Rscript tools/export_brewer.R > rlite/graphics/grammar/brewer.json
schemes <- RColorBrewer::brewer.pal.info
sizes <- function(name) {
  codes <- function(n) paste(sub("#", "", RColorBrewer::brewer.pal(n, name)), collapse = " ")
  vapply(3:schemes[name, "maxcolors"], codes, "")
}
by_type <- lapply(split(rownames(schemes), schemes$category), sapply, sizes, simplify = FALSE)
cat(jsonlite::toJSON(by_type, pretty = 1), "\n", sep = "")
