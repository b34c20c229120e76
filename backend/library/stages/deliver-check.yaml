type: check
name: Check
run_from: nodes.baseline.command
# In a copy, so that nothing which the check leaves behind gets into the commit.
access: read
isolate: true
