sapply(c(1, 2, 10, 23, 60, 365, 366), pbirthday)
sapply(c(2, 3, 50, 88, 400, 731), pbirthday, coincident = 3)
c(pbirthday(5, classes = 12), pbirthday(150, coincident = 4))
c(qbirthday(), qbirthday(0.99), qbirthday(0), qbirthday(1), qbirthday(coincident = 3), qbirthday(classes = 12))
