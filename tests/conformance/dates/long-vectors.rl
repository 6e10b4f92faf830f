# Long vectors are read by their layouts, and their calendar comes from a table.
suppressMessages(library(lubridate))
times <- as.POSIXct("1969-11-20", tz = "UTC") + (1:3000) * 4001.5
check <- function(x) sum(as.numeric(x) * (seq_along(x) %% 7))
c(check(as.Date(times)), check(as.Date(times, tz = "Asia/Tokyo")))
c(check(year(times)), check(month(times)), check(day(times)), check(minute(times)))
format(times, "%e %b %Y, %I:%M:%S %j")[c(1, 907, 3000)]
check(ymd_hms(format(times)) - times)
check(mdy(format(times, "%B %d, %y")))
check(make_date(1999 + 1:3000 %% 3, 1:12, 28))
sum(is.na(ISOdate(2023, 1:12, rep(29:31, each = 400))))
mixed <- c("2021-03-14 10:20:30.25", " 2021/3/4 1:02:03 PM", "2021-03-14T10:20:30-03:30", "", NA, "x")
format(ymd_hms(mixed, quiet = TRUE), "%F %H:%M:%OS2")
dmy(c("14032021", "31 Feb 2021", "2nd of May 99"), quiet = TRUE)
