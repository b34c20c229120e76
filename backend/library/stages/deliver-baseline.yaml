type: check
name: Check the base
run_from: inputs.check
on_failure: wait
access: read
isolate: true
