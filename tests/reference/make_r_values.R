# Writes r_values.json, the independent figures that tests/test_against_r.py compares with.
# Usage, from the project's root: Rscript tests/reference/make_r_values.R
# Debian: r-cran-factominer r-cran-psych r-cran-jsonlite
states <- read.csv("data/states-1977.csv", row.names = 1, check.names = FALSE, stringsAsFactors = TRUE)
numbers <- states[-1]
plain <- function(x) unname(as.matrix(x))

fit <- FactoMineR::PCA(states, quali.sup = 1, quanti.sup = 9, ncp = 3, graph = FALSE)
weighted <- FactoMineR::PCA(numbers[-1], row.w = numbers$Population, graph = FALSE)
standard <- prcomp(numbers, scale. = TRUE)
scores <- standard$x[, 1:3]
ward <- cutree(hclust(dist(scores), "ward.D2"), 4)
means <- kmeans(scores, rowsum(scores, ward) / tabulate(ward), iter.max = 100, algorithm = "Lloyd")
spread <- sapply(numbers, function(x) diff(range(x)))

jsonlite::write_json(list(
  versions = list(R = as.character(getRversion()), FactoMineR = as.character(packageVersion("FactoMineR")),
                  psych = as.character(packageVersion("psych"))),
  factominer = list(
    eigenvalues = unname(fit$eig[, 1]), correlations = plain(fit$var$cor), contributions = plain(fit$var$contrib),
    cos2 = plain(fit$var$cos2), scores = plain(fit$ind$coord), row_contributions = plain(fit$ind$contrib),
    row_cos2 = plain(fit$ind$cos2), supplementary = plain(fit$quanti.sup$cor), eta2 = plain(fit$quali.sup$eta2)),
  weighted_eigenvalues = unname(weighted$eig[, 1]),
  eigenvalues = list(
    none = prcomp(numbers)$sdev^2, range = prcomp(numbers, scale. = spread)$sdev^2,
    pareto = prcomp(numbers, scale. = sqrt(sapply(numbers, sd)))$sdev^2),
  varimax = plain(unclass(stats::varimax(standard$rotation[, 1:3] %*% diag(standard$sdev[1:3]))$loadings)),
  t2 = unname(mahalanobis(scores, c(0, 0, 0), cov(scores))),
  q = unname(rowSums(standard$x[, -(1:3)]^2)),
  anova_p = unname(apply(scores, 2, function(x) anova(lm(x ~ states$region))$`Pr(>F)`[1])),
  clusters = unname(means$cluster),
  silhouette = mean(cluster::silhouette(means$cluster, dist(scores))[, 3]),
  kmo = psych::KMO(numbers)$MSA,
  bartlett = psych::cortest.bartlett(cor(numbers), nrow(numbers))[c("chisq", "p.value", "df")]
), "tests/reference/r_values.json", digits = I(10), auto_unbox = TRUE)
