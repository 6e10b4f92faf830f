# In stringr's patterns, accented letters are letters.
library(stringr)
str_extract("caf\u00e9 au lait", "\\w+") == "caf\u00e9"
str_detect("\u00e9", "^[[:alpha:]]$")
str_count("S\u00e3o Paulo", "[\\w]+")
nchar(str_remove_all("Z\u00fcrich!", "\\W"))
str_detect("a.b", fixed("."))
