# read_csv keeps names, makes doubles and recognises dates.
library(readr)
d <- read_csv(I("my id,n,day,at,ok,\n007,1,2024-01-05,2024-01-05T10:30:00Z,TRUE,a\n012,NA,,2024-01-06 00:00,F,"))
class(d); str(as.data.frame(d))
d
str(as.data.frame(read_csv(I("a,b,c,d\n1,y,05/01/2024,$3\n2,x,06/01/2024,$4"), col_types = cols(
  a = col_integer(), b = "f", c = col_date("%d/%m/%Y"), d = col_number()))))
read_csv(I("1,2,3\n4,5,6"), col_names = FALSE, col_types = "c_i", n_max = 1)
read_csv2(I("x;y\n1.250,5;a")); read_tsv(I("x\ty\n1\t-"), na = "-"); read_delim(I("x|y\n1|2"), "|")
read_csv(I("x,y\n1,2"), col_names = c("a", "b"), skip = 1)
parse_number(c("$1,250.50", "12%", NA))
