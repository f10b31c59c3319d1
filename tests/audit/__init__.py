"""Works out again what a report states, from its input table and the scores that were delivered with it.

Nothing here uses the product, except that `delivery` calls `reportgen.analyze`.
"""
