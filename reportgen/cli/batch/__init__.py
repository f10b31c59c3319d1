"""Build several reports in one run, so that one failure stops none of the others.

Only `building` imports the numerical libraries, so that workers can be forked before those start their threads.
"""
