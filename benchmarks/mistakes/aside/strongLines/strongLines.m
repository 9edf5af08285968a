function y = strongLines(t, freq, table, minSnr)
% Sum the spectral lines that stand out from their noise. table is [amplitude, error, phase].
  snr = (table(:, 1) ./ table(:, 2)) .^ 2;
  if minSnr > 0
    use = snr > minSnr;
    if ~any(use)
      y = NaN(size(t));
      return
    end
    table = table(use, :);
    freq = freq(use);
  end
  c = table(:, 1) .* exp(-1i * table(:, 3));
  y = real(sum(c .* exp(2i * pi * freq * t), 1));
end
