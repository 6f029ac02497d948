"""Docket's assignment and sampling. They are pure, and give what the SDK gives."""

BUCKETS = 10_000
WORD = 0xFFFFFFFF


def _rotate(word, bits):
    return (word << bits | word >> (32 - bits)) & WORD


def murmur3(text, seed):
    """MurmurHash3 (x86, 32 bits) of the text's UTF-8."""
    data = text.encode()
    state = seed
    for at in range(0, len(data), 4):
        block = data[at : at + 4]
        state ^= _rotate(int.from_bytes(block, "little") * 0xCC9E2D51 & WORD, 15) * 0x1B873593 & WORD
        if len(block) == 4:
            state = (_rotate(state, 13) * 5 + 0xE6546B64) & WORD
    state ^= len(data)
    state = (state ^ state >> 16) * 0x85EBCA6B & WORD
    state = (state ^ state >> 13) * 0xC2B2AE35 & WORD
    return state ^ state >> 16


def _bucket(text, purpose, version):
    seed = f"{purpose}:{version['key']}:{version['version']}:{version['salt']}"
    return murmur3(text, murmur3(seed, 0)) % BUCKETS


def _as_text(value):
    """As JSON spells it: true, not True, and 3, not 3.0."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return None if value is None else str(value)


def _is_eligible(version, attributes):
    return all(_as_text(attributes.get(rule["attribute"])) in rule["in"] for rule in version["eligibility"])


def assign(experiment, unit, attributes):
    """The unit's variant, or None for production."""
    if not _is_eligible(experiment, attributes):
        return None
    layer = experiment.get("layer")
    if layer and not layer["from"] <= murmur3(unit, murmur3(f"layer:{layer['key']}", 0)) % BUCKETS < layer["to"]:
        return None
    if _bucket(unit, "enrolment", experiment) >= experiment["enrolled"]:
        return None
    bucket = _bucket(unit, "arm", experiment)
    for variant in experiment["variants"]:
        bucket -= variant["buckets"]
        if bucket < 0:
            return variant
    return None


def sample(shadow, evaluation_id, flow, stratum, attributes):
    """The step at which a request ends ("ineligible", "unsampled" or "forked"), and its chance of being forked."""
    if flow not in shadow["flows"]["eligible"] or not _is_eligible(shadow, attributes):
        return "ineligible", 0
    buckets = shadow["strata"].get(stratum, shadow["sampled"])
    return "forked" if _bucket(evaluation_id, "sample", shadow) < buckets else "unsampled", buckets / BUCKETS
