suppressMessages(library(lubridate))
t <- ymd_hms(c("2021-07-30 10:03:58", "2021-12-31 23:58:58"))
for (unit in c("7 secs", "7 mins", "15 mins", "5 hours", "7 days", "5 months", "2 quarters")) {
  print(c(floor_date(t, unit), ceiling_date(t, unit)))
}
d <- ymd(c("2021-01-31", "2021-01-15"))
month(d) <- 2
d
leap <- ymd("2020-02-29")
year(leap) <- 2021
leap
ymd_hms("2021-03-14 01:30:00", tz = "America/New_York") + hours(0:2)
year(NA)
days_in_month(d)
