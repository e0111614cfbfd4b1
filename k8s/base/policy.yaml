# The guard's policy. examples/policy.yaml shows every key.
format_version: 1
# observe returns the same verdicts with enforced: false, for a first roll-out.
mode: enforce
