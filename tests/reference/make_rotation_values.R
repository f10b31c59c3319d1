# Writes rotation_values.json, the figures of psych that tests/test_rotation.py compares with.
# Usage, from the project's root: Rscript tests/reference/make_rotation_values.R
# Debian: r-cran-psych r-cran-gparotation r-cran-jsonlite
numbers <- read.csv("data/states-1977.csv", row.names = 1, check.names = FALSE)[-1]
plain <- function(x) unname(unclass(as.matrix(x)))

rotated <- function(method) {
  fit <- psych::principal(numbers, 3, rotate = method)
  list(pattern = plain(fit$loadings), structure = plain(fit$Structure), between = plain(cor(fit$scores)),
       shares = unname(fit$Vaccounted["Proportion Var", ]), communalities = unname(fit$communality),
       scores = plain(fit$scores))
}

jsonlite::write_json(list(
  versions = list(psych = as.character(packageVersion("psych")), GPArotation = as.character(packageVersion("GPArotation"))),
  varimax = rotated("varimax"), promax = rotated("promax"), oblimin = rotated("oblimin")
), "tests/reference/rotation_values.json", digits = I(7), auto_unbox = TRUE)
