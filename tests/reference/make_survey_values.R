# Writes survey_values.json, the figures of psych and FactoMineR that tests/test_survey.py and test_mixed.py compare with.
# Usage, from the project's root:
#   uv run python benchmarks/survey_tables.py FOLDER && Rscript tests/reference/make_survey_values.R FOLDER
folder <- commandArgs(trailingOnly = TRUE)[1]
plain <- function(x) unname(as.matrix(x))

items <- read.csv(file.path(folder, "questionnaire.csv"))[1:15]
calm <- psych::alpha(items[1:5], keys = "calm2")
homes <- read.csv(file.path(folder, "households.csv"), stringsAsFactors = TRUE)[-(1:2)]
famd <- FactoMineR::FAMD(homes, ncp = 3, graph = FALSE)
weighted <- FactoMineR::FAMD(homes[-1], row.w = homes$rooms, ncp = 3, graph = FALSE)

jsonlite::write_json(list(
  versions = list(psych = as.character(packageVersion("psych")), FactoMineR = as.character(packageVersion("FactoMineR"))),
  alpha = calm$total$raw_alpha, mean_r = calm$total$average_r, without = calm$alpha.drop$raw_alpha,
  with_rest = calm$item.stats$r.drop, interval = unname(unlist(calm$feldt[c("lower.ci", "upper.ci")])),
  kmo = unname(psych::KMO(items)$MSAi),
  famd = list(
    eigenvalues = unname(famd$eig[, 1]), weighted_eigenvalues = unname(weighted$eig[, 1]),
    columns = rownames(famd$var$contrib), contributions = plain(famd$var$contrib),
    scores = plain(famd$ind$coord[1:10, ]), walls = plain(famd$quali.var$coord[c("brick", "mud", "timber"), ]))
), "tests/reference/survey_values.json", digits = I(9), auto_unbox = TRUE)
