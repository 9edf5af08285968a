function [density, f] = caponDensity(x, taps, nfft, fs)
% Minimum-variance spectral density from a diagonally loaded autocorrelation matrix.
  if nargin < 4
    fs = 1;
  end
  n = numel(x);
  r = zeros(taps, 1);
  for lag = 0:taps - 1
    r(lag + 1) = x(1:n - lag)' * x(1 + lag:n) / n;
  end
  R = toeplitz(r) + 0.01 * eye(taps);
  f = (0:nfft - 1) / nfft;
  E = exp(2i * pi * (0:taps - 1)' * f);
  form = real(sum(conj(E) .* (R \ E), 1));
  density = taps ./ (fs * form);
  f = f * fs;
end
