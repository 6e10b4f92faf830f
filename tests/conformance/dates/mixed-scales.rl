# Dates, times and spans are converted as they join a vector of another class or unit.
time <- as.POSIXct("2020-01-01 10:00", tz = "UTC")
day <- as.Date("2020-03-01")
x <- time; x[2] <- day; x[3] <- as.POSIXlt(time); x[4] <- NA; x
x <- day; x[2] <- time; x[3] <- "2020/02/01"; x[4] <- factor("2020-05-05"); x[5] <- 5; x
x <- as.POSIXct("2020-01-01"); x[2] <- "2020-02-01 08:30"; format(x)
hour <- as.difftime(1, units = "hours")
half <- as.difftime(30, units = "mins")
x <- hour; x[2] <- half; x
pmax(hour, half)
pmin(hour, half)

d <- data.frame(time, day)
d[2, "time"] <- day
d[2, "day"] <- time
d$day[1] <- "2021-02-02"
d
rbind(data.frame(a = day), data.frame(a = time))
rbind(data.frame(a = time), data.frame(a = day))
rbind(data.frame(a = hour), data.frame(a = half))
