# Long vectors take other routes through grouping, matching, sorting and searching.
set.seed(4)
n <- 34000
id <- sample(5 * n, n, TRUE)
words <- paste0(c("item ", "Item-", "ítem ")[id %% 3 + 1], id, "_a")
words[c(7, 900)] <- NA
check <- function(x) sum(as.numeric(x) * seq_along(x), na.rm = TRUE)
c(check(duplicated(words)), check(match(words, rev(words))), check(words %in% words[1:50]))
c(check(match(id, rev(id))), check(duplicated(id - 9L)), check(order(id %% 50L, -(id %% 7L))))
sort(words[1:3000])[c(1, 1500, 2998)]
range(words, na.rm = TRUE)
codes <- c("", paste0("id", sample(2 * n)))
for (ends in list(c(1, 4), c(5, 12), c(7, 7), c(20, 21))) {
  parts <- substr(codes, ends[1], ends[2])
  cat(check(nchar(parts)), check(match(parts, parts)), parts[2 * n], "\n")
}

some <- words[1:300]
c(check(grepl("7_", some)), check(grepl("m.1", some, fixed = TRUE)), check(grepl("^i.*[0-4]_", some)))
check(grepl("ITEM", some, ignore.case = TRUE))
gsub("(\\d+)_(a)(b)?", "{\\2}\\3\\1", some[5:8])
gsub(".", "\\", c("a.b.", NA), fixed = TRUE)
sub("\\.", "", c("a.b.", NA))
gsub("\\s+|x*", "-", "a  bx", perl = TRUE)
gsub("\\d", "\\\\", "a1b22", perl = TRUE)
regmatches(some[5:8], regexpr("[0-9]+", some[5:8]))
as.numeric(c(id[1:60], NA, "NA", " 1e3 "))[59:63]
as.numeric(c(id[1:60], "0x1A", "1_0", ""))[60:63]
strtoi(c("10", "010", "0x10", " -7", "1_0", "z", NA))
