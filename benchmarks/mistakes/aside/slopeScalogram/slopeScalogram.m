function W = slopeScalogram(x, dt, scales, order)
% Correlate a series with Gaussian derivatives of several widths, by way of the FFT.
  n = numel(x);
  omega = 2 * pi / (n * dt) * [0:ceil(n / 2) - 1, -floor(n / 2):-1];
  X = fft(x - mean(x));
  W = zeros(numel(scales), n);
  for k = 1:numel(scales)
    kernel = sqrt(2 * pi * scales(k) / dt) * conj(gaussSlope(scales(k) * omega, order));
    W(k, :) = real(ifft(X .* kernel));
  end
end

function g = gaussSlope(u, order)
  g = -(1i ^ order) / sqrt(gamma(order + 0.5)) * u .^ order .* exp(-u .^ 2 / 2);
end
