import gc

# Starting up and exporting make many objects and few cycles. Collecting less often saves a fifth of an export.
gc.set_threshold(50_000)
