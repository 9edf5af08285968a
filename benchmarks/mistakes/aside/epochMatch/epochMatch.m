function [fit, worst] = epochMatch(seen, model, len)
% Cosine between each channel and its prediction, in consecutive epochs of len samples.
  [chans, total] = size(seen);
  epochs = floor(total / len);
  A = reshape(seen(:, 1:len * epochs), chans, len, epochs);
  B = reshape(model(:, 1:len * epochs), chans, len, epochs);
  fit = zeros(chans, epochs);
  for e = 1:epochs
    a = A(:, :, e);
    b = B(:, :, e);
    fit(:, e) = sum(a .* b, 2) ./ (sqrt(sum(a .^ 2, 2) .* sum(b .^ 2, 2)) + 1e-9);
  end
  worst = min(fit, [], 2);
end
