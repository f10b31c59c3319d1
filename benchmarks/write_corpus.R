# Write the tables that a file of labels names, as a corpus for roles.py and fit_roles.py.
#
# Rscript benchmarks/write_corpus.R benchmarks/second_corpus.json FOLDER
#
# It needs jsonlite and the packages that the tables come from, and names those that are missing.

labels <- commandArgs(trailingOnly = TRUE)[1]
folder <- commandArgs(trailingOnly = TRUE)[2]
tables <- names(jsonlite::read_json(labels))

# A table is named PACKAGE.TABLE, so the dots of the package's own name are left out.
installed <- rownames(installed.packages())
names(installed) <- gsub(".", "", installed, fixed = TRUE)
packages <- sub("\\..*", "", tables)
absent <- setdiff(packages, names(installed))
if (length(absent)) stop("Install these first: ", paste(absent, collapse = ", "))

dir.create(file.path(folder, "tables"), recursive = TRUE, showWarnings = FALSE)
invisible(file.copy(labels, file.path(folder, "labels.json"), overwrite = TRUE))
for (place in seq_along(tables)) {
  package <- installed[[packages[place]]]
  name <- sub("^[^.]*\\.", "", tables[place])
  # A table that shares a file with others is listed as "TABLE (FILE)".
  items <- data(package = package)$results[, "Item"]
  file <- sub(".*\\((.*)\\)", "\\1", items[sub(" .*", "", items) == name][1])
  loaded <- new.env()
  data(list = file, package = package, envir = loaded)
  table <- structure(unclass(loaded[[name]]), class = "data.frame")
  path <- file.path(folder, "tables", paste0(tables[place], ".csv.gz"))
  write.csv(table, gzfile(path), row.names = FALSE, na = "")
}
