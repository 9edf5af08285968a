function [H, background] = unmixCounts(Y, B, sweeps, quickStart)
% Fit Poisson counts Y by B*H plus a flat background.
H = ones(size(B, 2), size(Y, 2));
background = 0.1 * mean(Y(:));
mass = sum(B, 1)';
for sweep = 1:sweeps
  if quickStart && sweep == 1
    steps = 2;
  else
    steps = 6;
  end
  for s = 1:steps
    H = H .* (B' * (Y ./ (B * H + background))) ./ mass;
  end
  ratio = Y ./ (B * H + background);
  background = background * mean(ratio(:));
end
end
