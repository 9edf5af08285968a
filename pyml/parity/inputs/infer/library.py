"""Octave's own functions, grouped by what they do to the values passed to them.

A place is the position of an argument, from 0.
"""

from pyml.parity.inputs.infer.clues import COLUMN, CUBE, GRID, MATRIX, ROW, SCALAR, VECTOR


def _names(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


# The result stands for the argument itself.
CASTS = _names("double single full lower upper")
ELEMENTWISE = _names(
    "floor ceil round fix "
    "abs sign sqrt exp expm1 log log2 log10 log1p sin cos tan asin acos atan atan2 sinh cosh tanh "
    "sind cosd tand asind acosd atand atan2d deg2rad rad2deg hypot power mod rem real imag conj "
    "angle erf erfc gamma gammaln isnan isinf isfinite logical uint8 uint16 uint32 int8 int16 "
    "int32 int64 bitand bitor bitxor bitshift xor nthroot"
)
# The place of each one's dimension. With none given, it works along a row if there is only one.
REDUCTIONS = {
    **dict.fromkeys(_names("sum prod mean median mode any all cumsum cumprod sumsq sort"), 1),
    **dict.fromkeys(_names("cummax cummin flip range"), 1),
    **dict.fromkeys(_names("max min std var diff fft ifft dot circshift"), 2),
}
# The result is an array if the first argument is, and whole if that is.
KEEP_SHAPE = _names("cumsum cumprod cummax cummin sort flip fliplr flipud diff circshift fft ifft")
KEEP_WHOLE = _names("sum cumsum flip fliplr flipud circshift reshape")
# The first argument is an array, or all of them are.
NEED_ARRAY = _names(
    "numel length size norm unique find conv histc hist trapz cumtrapz quantile prctile polyfit "
    "reshape accumarray nnz filter gradient interp1 ismember kron cross plot"
)
ALL_ARRAYS = _names("conv filter interp1 polyfit polyval histc dot accumarray")
# These read an array's shape, and none of its elements.
MEASURES = _names("size rows columns")
# Every argument is a count, or those at certain places are.
SIZED_BY_ALL = _names(
    "zeros ones eye cell rand randn nan NaN inf Inf true false randperm magic hilb speye "
    "hanning hamming hann blackman bartlett primes factorial nchoosek"
)
COUNT_PLACES = {
    **dict.fromkeys(_names("repmat reshape"), (1, 2, 3)),
    **dict.fromkeys(_names("fft ifft diff circshift triu tril rot90 movmean movmedian"), (1,)),
    **dict.fromkeys(_names("bitshift dec2bin randi"), (1,)),
    **dict.fromkeys(_names("linspace logspace polyfit accumarray"), (2,)),
    "sparse": (3, 4),
}
# The place of an argument that is a word, and the words.
CHOICES = {
    **dict.fromkeys(_names("conv conv2 filter2"), (2, ("same", "full", "valid"))),
    "interp1": (3, ("linear", "nearest")),
}
# With how many arguments each calls the handle that it is given first.
CALLERS = {
    **dict.fromkeys(_names("fzero fminsearch fminbnd fminunc fsolve fplot"), 1),
    **dict.fromkeys(_names("quad quadl quadgk quadv quadcc integral"), 1),
    **dict.fromkeys(_names("ode23 ode45 ode15s ode23s lsode integral2 dblquad bsxfun"), 2),
}
# The layouts that the first argument may have.
LAYOUTS = [
    (_names("inv det trace eig chol expm svd qr lu pinv rank triu tril rot90 conv2 fft2"), MATRIX),
    (_names("sortrows filter2 cond issquare"), MATRIX),
    (_names("columns fliplr"), ROW | GRID),
    (_names("rows flipud"), COLUMN | GRID),
    (_names("isvector conv polyval polyfit roots"), VECTOR),
    (_names("isrow"), ROW),
    (_names("iscolumn"), COLUMN),
    (_names("rgb2gray"), CUBE),
    (_names("linspace logspace"), SCALAR),
]
