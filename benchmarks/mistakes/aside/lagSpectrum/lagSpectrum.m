function S = lagSpectrum(x, maxLag, shape)
% Spectrum on 32 points from a tapered autocovariance.
  n = numel(x);
  x = x - mean(x);
  w = lagWindow(2 * maxLag + 1, shape);
  c = zeros(1, 32);
  c(1) = x * x' / n;
  for lag = 1:maxLag
    c(lag + 1) = w(maxLag + 1 + lag) * (x(1:n - lag) * x(1 + lag:n)') / n;
    c(33 - lag) = c(lag + 1);
  end
  S = real(fft(c));
end

function w = lagWindow(len, shape)
  if strcmp(shape, 'hamming')
    w = hamming(len);
  elseif strcmp(shape, 'bartlett')
    w = bartlett(len);
  else
    w = ones(len, 1);
  end
end
