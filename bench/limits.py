"""What holds back each kind of work that can miss its target. docs/performance.md explains the names."""

LIMITS = {
    "Module workflow": "T T'",
    "Sweep": "T T'",
    "Correlation to edges": "16-bit products",
    "Ward": "column walks",
    "Max-t": "small batches",
    "Fusion": "cache loads",
    "`simulate`": "seeded draws",
    "`modules`": "report and checks",
}


def limit_of(work: str) -> str:
    return next((limit for start, limit in LIMITS.items() if work.startswith(start)), "no limit is known")
