days <- as.Date("2020-01-01") + 0:1
setNames(1:2, days)
d <- data.frame(a = 1:2); rownames(d) <- days; d
data.frame(a = 1:2, row.names = days)
cut(1:2, 0:2, labels = days); gl(2, 1, labels = days)
f <- factor(1:2); levels(f) <- days; f
d <- data.frame(day = days, a = 1:2)
tibble::deframe(d); dplyr::pull(d, a, day); rlang::set_names(1:2, days)

# Dates meet text as text.
days %in% factor("2020-01-02")
merge(d, data.frame(day = "2020-01-02", b = 3))
merge(d, data.frame(day = factor(c("2020-01-01", "2020-02-01")), b = 3), all = TRUE)

# A POSIXlt is its times, not its fields.
lt <- as.POSIXlt(c("2020-01-01", "2020-01-02", "2020-01-01"), tz = "UTC")
duplicated(lt); lt[1] %in% lt; factor(lt)
append(lt, lt[2], 1); split(lt, c(1, 1, 2)); union(lt[1], lt[2]); pmax(lt[1], lt[2])
seq(days[1], by = "day", along.with = lt)
sapply(c("2020-01-01", "2020-01-02"), strptime, "%Y-%m-%d", tz = "UTC")
strptime(c(start = "2020-01-01"), "%Y-%m-%d", tz = "UTC")

noon <- as.POSIXct("2020-01-01 12:00", tz = "UTC")
as.Date(noon, format = "%Y-%m-%d"); as.Date(1:2, origin = c("2020-01-01", "2021-01-01"))
difftime(as.Date("2020-03-09"), as.Date("2020-03-07"), tz = "America/New_York")
format(noon + c(0.5, 0.25), digits = 6); format(noon + 0.567, "%OS", digits = 2)
format(noon, digits = 3); print(noon + 0.5, digits = 3)
all.equal(noon, noon + 10); all.equal(noon, noon + 1e-4); all.equal(noon, as.POSIXlt(noon))
all.equal(data.frame(noon), data.frame(noon = noon + 10)); all.equal(noon, 1)
all.equal(noon, as.POSIXct("2020-01-01 12:00", tz = "America/New_York"))
