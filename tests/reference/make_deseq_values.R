# Writes deseq_values.json from the counts.csv of benchmarks/lab_tables.py, with DESeq2 1.38.3.
suppressMessages(library(DESeq2))
counts <- as.matrix(read.csv("counts.csv", row.names = 1))
factors <- estimateSizeFactorsForMatrix(counts)
kept <- counts[rowMeans(t(t(counts) / factors)) > 1, ]
fit <- DESeqDataSetFromMatrix(kept, data.frame(sample = colnames(kept)), ~1)
sizeFactors(fit) <- factors
fit <- estimateDispersionsFit(estimateDispersionsGeneEst(fit))
stabilised <- getVarianceStabilizedData(fit)
values <- list(
  size_factors = factors, kept = nrow(kept), trend = attr(dispersionFunction(fit), "coefficients"),
  first_gene = stabilised[1, ], pc1 = prcomp(t(stabilised))$x[, 1]
)
lines <- sprintf('"%s": [%s]', names(values), sapply(values, function(v) paste(sprintf("%.10g", v), collapse = ", ")))
writeLines(c("{", paste(lines, collapse = ",\n"), "}"), "deseq_values.json")
