GUARD = 1e-10


def f(X):
    if len(X) == 1:
        raise ValueError("one row will not do")
    return X + 1 + GUARD, 2 * X
