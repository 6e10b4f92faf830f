# Dates are made, formatted, compared, summarised and stepped through.
d <- as.Date(c("2024-02-27", "2023-12-31", NA, "2024-07-04"))
d[0]; c(a = d[1], b = d[2]); c(d[1], "2024-01-01", NA)
as.Date(c("", "2024/01/05")); as.Date(19000); as.Date(45000, origin = "1899-12-30"); as.Date(NA)
as.Date(factor("2020-02-29")); as.Date("2024-01-05 10:30:00")
as.Date(c("5 March 99", "17 feb 03", "30 Feb 03"), "%d %B %y"); as.Date("20240105", "%Y%m%d")
as.Date("2024-060", "%Y-%j"); as.Date("2024 10 3", "%Y %U %u"); as.Date("2024-03", "%Y-%m")
as.Date("05.01.2024", tryFormats = c("%Y-%m-%d", "%d.%m.%Y")); as.Date("soon", optional = TRUE)
format(d, "%a %e %b %y|%U %W %V %G %u %w|%%"); format(d[1], c("%Y", "%m"))
as.character(d); paste("on", d[1]); is.numeric(d); class(d - d); unclass(d)
weekdays(d, abbreviate = TRUE); months(d); quarters(d); julian(d[1])
d - 1; 2 + d; d == "2023-12-31"; d[1] < d; d[1] + as.difftime(2, units = "weeks")
min(d, na.rm = TRUE); max(d); mean(d, na.rm = TRUE); median(d, na.rm = TRUE)
sort(d); rev(d); rep(d[1:2], 2); unique(c(d, d)); order(d); which.max(d); d %in% d[1]
summary(d)
summary(data.frame(d, x = 1:4))
seq(d[2], d[1], by = "2 weeks"); seq(d[2], d[1], length.out = 3); seq(d[1], by = -10, length.out = 3)
seq(as.Date("2024-01-31"), by = "month", length.out = 3); seq(d[4], d[2], by = "-1 quarter")
seq(d[1], d[1] + 2); seq(to = d[1], by = "year", length.out = 2)
cut(d, "month"); cut(d, "quarter"); cut(d, "2 months"); cut(d[1], "week"); cut(d, "year", labels = FALSE)
cut(d, as.Date(c("2023-01-01", "2024-01-01", "2025-01-01")))
trunc(d, "month"); table(format(d, "%Y")); factor(d)
d[3] <- "2024-05-05"; d
for (code in expression(d + d, d * 2, 1 - d, -d, sum(d), sqrt(d), as.Date("soon"))) {
  writeLines(tryCatch(eval(code), error = conditionMessage))
}
