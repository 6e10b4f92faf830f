# Lists the functions that R starts with, so that rlite can tell one that it lacks from a
# misspelling. Run it from the top of the checkout: Rscript tools/list_r_functions.R
packages <- c("base", "graphics", "grDevices", "stats", "utils")
names <- unlist(lapply(paste0("package:", packages), lsf.str))
plain <- grepl("^[A-Za-z][A-Za-z0-9._]*$", names)
writeLines(sort(unique(names[plain]), method = "radix"), "rlite/interpreter/r_functions.csv")
