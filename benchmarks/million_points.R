# Run with Rscript and with `rlite run`: the seconds and bytes to save a million points.
set.seed(1)
x <- rnorm(1e6)
y <- x + rnorm(1e6)
for (device in c("png", "pdf")) {
  file <- tempfile()
  seconds <- system.time({
    get(device)(file)
    plot(x, y)
    dev.off()
  })[["elapsed"]]
  cat(device, seconds, file.size(file), "\n")
}
