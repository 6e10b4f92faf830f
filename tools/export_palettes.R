# Writes samples of the colours that hcl.colors() and palette.colors() give.
#
#   Rscript tools/export_palettes.R > rlite/graphics/palettes.json
#
# The palettes are those of Zeileis and others (2020), Journal of Statistical Software 96.
round_the_hues <- c("Pastel 1", "Dark 2", "Dark 3", "Set 2", "Set 3", "Dynamic")
samples <- function(name) {
  colours <- if (name %in% round_the_hues) hcl.colors(24, name)[c(1:24, 1)] else hcl.colors(25, name)
  paste(colours, collapse = " ")
}
fixed <- function(name) paste(palette.colors(palette = name), collapse = " ")
tables <- list(
  hcl = sapply(hcl.pals(), samples, simplify = FALSE),
  fixed = sapply(palette.pals(), fixed, simplify = FALSE)
)
cat(jsonlite::toJSON(tables, pretty = 1, auto_unbox = TRUE), "\n", sep = "")
