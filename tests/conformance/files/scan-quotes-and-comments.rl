scan(text = "'a b' c", what = "", quote = NULL, quiet = TRUE)
scan(text = " a \nb", what = "", sep = "\n", strip.white = TRUE, quiet = TRUE)
scan(text = "a #x\n# y\nb", what = "", sep = "\n", comment.char = "#", quiet = TRUE)
