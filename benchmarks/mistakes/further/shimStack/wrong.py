def shim_stack(gap, shims, options):
    """Stack shims in the order given until a gap is closed; grind off a large excess."""
    remaining, used = gap, 0
    for thickness in shims:
        if remaining <= options["slack"]:
            break
        remaining -= thickness
        used += 1
    price = used * options["unitCost"]
    if remaining < -1:
        price += -remaining * options.grindCost
        remaining = 0.0
    return used, remaining, price
