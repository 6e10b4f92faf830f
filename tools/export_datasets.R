# Writes data sets of an R package as the CSV files and catalog.json that rlite ships.
#
#   Rscript tools/export_datasets.R PACKAGE rlite/library/PACKAGE/data
#
# The catalog says what to export: add an entry with a "title" and a "source", then run this to
# fill in the rest. An entry's "bundle" is the name that data() knows it by, if that is another.
arguments <- commandArgs(trailingOnly = TRUE)
package <- arguments[1]
folder <- arguments[2]
catalog_path <- file.path(folder, "catalog.json")
catalog <- jsonlite::read_json(catalog_path)

# The fewest digits that read back as the same double.
number_text <- function(x) {
  text <- sprintf("%.15g", x)
  inexact <- which(is.finite(x))
  inexact <- inexact[as.numeric(text[inexact]) != x[inexact]]
  text[inexact] <- sprintf("%.17g", x[inexact])
  text
}

quoted <- function(x) ifelse(grepl('[",\n]|^$', x), paste0('"', gsub('"', '""', x), '"'), x)

cells <- function(x) {
  text <- if (is.double(x)) number_text(unclass(x)) else as.character(x)
  ifelse(is.na(text), "NA", quoted(text))
}

attribute_entry <- function(x) {
  if (inherits(x, "formula")) return(list(formula = jsonlite::unbox(deparse1(x))))
  entry <- list(if (is.list(x)) lapply(unname(x), attribute_entry) else unname(x))
  names(entry) <- typeof(x)
  entry$names <- names(x)
  entry
}

describe <- function(x, without = character()) {
  entry <- list(type = jsonlite::unbox(if (is.factor(x)) "factor" else typeof(x)))
  kept <- attributes(x)[setdiff(names(attributes(x)), without)]
  if (length(kept)) entry$attributes <- lapply(kept, attribute_entry)
  entry
}

export <- function(name, credit) {
  x <- getExportedValue(package, name)
  if (is.list(x)) {
    entry <- describe(x, c("names", "row.names"))
    entry$columns <- lapply(unname(as.list(x)), describe)
    columns <- as.list(x)
    labels <- if (is.data.frame(x)) .row_names_info(x, 0L)
    if (anyNA(labels)) {
      if (labels[2] > 0) entry$numbered <- jsonlite::unbox(TRUE)
      labels <- NULL
    }
  } else {
    entry <- describe(x, "names")
    columns <- setNames(list(x), name)
    labels <- names(x)
  }
  if (!is.null(labels)) {
    entry$labels <- jsonlite::unbox(typeof(labels))
    columns <- c(setNames(list(labels), ""), columns)
  }
  rows <- do.call(paste, c(unname(lapply(columns, cells)), sep = ","))
  header <- paste(quoted(names(columns)), collapse = ",")
  writeLines(c(header, rows), file.path(folder, paste0(credit$file %||% name, ".csv")))
  credit <- credit[intersect(c("title", "source", "bundle", "file"), names(credit))]
  jsonlite::toJSON(c(lapply(credit, jsonlite::unbox), entry), digits = I(17), null = "null")
}

entries <- mapply(export, names(catalog), catalog)
writeLines(c("{", paste0('"', names(entries), '": ', entries, collapse = ",\n"), "}"), catalog_path)
