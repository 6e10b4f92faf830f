library(ggplot2)
totals <- function(plot, columns) {
  d <- layer_data(plot)
  cat(nrow(d), "rows:", signif(colSums(abs(data.matrix(d[columns])), na.rm = TRUE), 7), "\n")
}
xy <- c("x", "y")
f <- ggplot(faithful, aes(eruptions, waiting))
species <- ggplot(iris, aes(Sepal.Length, Sepal.Width, colour = Species))

for (bins in c(1, 5, 30)) totals(f + geom_bin2d(bins = bins), c("xmin", "ymax", "density"))
totals(f + geom_bin_2d(binwidth = c(0.5, 5)), c("xmin", "ymax", "count"))
totals(ggplot(mpg, aes(cty, hwy)) + geom_count(), c(xy, "size"))
totals(species + stat_ellipse(), xy)
totals(species + stat_ellipse(type = "norm", level = 0.8), xy)

# Groups share the levels of their contours.
print(table(layer_data(species + geom_density_2d())$level))
print(unique(layer_data(f + geom_density_2d(bins = 5, h = c(1, 20)))$level))
totals(f + stat_density_2d(geom = "tile", contour = FALSE, n = 5), c(xy, "density"))
hill <- expand.grid(x = 1:20, y = 1:15)
hill$z <- sin(hill$x / 3) * 10 + (hill$y - 7)^2 / 4
h <- ggplot(hill, aes(x, y, z = z))
print(unique(layer_data(h + geom_contour(binwidth = 7))$level))
for (bins in c(1, 3, 5)) print(unique(layer_data(h + geom_contour_filled(bins = bins))$level_low))

totals(ggplot(mtcars, aes(mpg)) + geom_dotplot(), c("x", "xmin", "count", "stackpos"))
totals(ggplot(mtcars, aes(mpg)) + geom_dotplot(method = "histodot", binwidth = 2), c("x", "stackpos"))
upright <- geom_dotplot(binaxis = "y", stackdir = "centerwhole", binwidth = 1)
totals(ggplot(ToothGrowth, aes(supp, len)) + upright, c(xy, "xmin", "stackpos"))
totals(ggplot(mpg, aes(drv, hwy)) + geom_violin(), c("y", "density", "quantile"))
totals(ggplot(mtcars, aes(wt, mpg)) + stat_summary_bin(bins = 6), c(xy, "ymin"))

steps <- data.frame(x = 1:6, y = c(3, 5, 2, 6, 4, 1), k = c("u", "v"))
totals(ggplot(steps, aes(x, y, fill = k)) + geom_area(), c("x", "ymin", "ymax"))
totals(ggplot(steps, aes(x, y - 3)) + geom_area(), c("y", "ymin", "ymax"))
print(layer_data(ggplot(mpg, aes(class, hwy)) + geom_point(aes(colour = drv)))$group[c(1, 8, 19)])
totals(ggplot(steps, aes(x, y)) + geom_point() + theme_bw(22), c("size", "stroke"))

cars <- ggplot(mtcars, aes(wt, mpg))
for (formula in c(y ~ s(x), y ~ s(x, bs = "cr", k = 5))) {
  print(round(layer_data(cars + geom_smooth(method = "gam", formula = formula, n = 3))[c("y", "se")], 3))
}
totals(cars + geom_point() + scale_x_continuous(lim = c(2, 4), oob = scales::squish), "x")
totals(cars + geom_point() + facet_grid(am ~ vs, margins = TRUE), c("x", "PANEL"))
cube_root <- scales::trans_new("cube root", function(x) x^(1 / 3), function(x) x^3)
totals(cars + geom_point() + scale_x_continuous(trans = cube_root), "x")
totals(ggplot(steps, aes(k, y)) + geom_point(data = steps[-1, ]) + scale_x_discrete(limits = rev), "x")
both <- scale_colour_manual(values = c("red", "blue"), aesthetics = c("colour", "fill"))
print(layer_data(ggplot(steps, aes(x, y, fill = k)) + geom_col() + both)$fill)
numbers <- ggplot(as.matrix(trees), aes_(~Girth, quote(Height), colour = ~ Volume > 30)) + geom_point()
print(unique(layer_data(numbers + scale_colour_discrete(palette = "Set1"))$colour))
